// expect: ok
// bounds: steps=1 work=3
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: () => Array.from({ length: 3 }, (_, i) => send("work", `try ${i}`)),
  nodes: { work: { each: (id: string) => ({ log: [id] }), limit: 9 } },
  edges: { work: END },
});
