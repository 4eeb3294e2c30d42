// expect: send-payload
// says: run.call(spec, payload)
import { END, send, state, value } from "graphc";

const S = state({ topic: value("") });
const child = S.graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });

export default S.graph({
  start: () => send("child", { topic: "x" }),
  nodes: { child: { graph: child } },
  edges: { child: END },
});
