// expect: send-payload
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: () => send("work", 1),
  nodes: { work: () => {} },
  edges: { work: END },
});
