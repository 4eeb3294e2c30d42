// expect: update-type
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: () => [send("work", 1)],
  nodes: { work: { each: (n: number) => ({ log: [n] }), limit: 1 } },
  edges: { work: END },
});
