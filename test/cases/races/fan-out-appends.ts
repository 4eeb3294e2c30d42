// expect: ok
// A list takes any number of writes.
import { append, END, send, state, value } from "graphc";

const S = state({ log: append<string>(), items: value<string[]>([]) });

export default S.graph({
  start: (s) => s.items.map((item) => send("work", item)),
  nodes: { work: { each: (item: string) => ({ log: [item] }), limit: 10 } },
  edges: { work: END },
});
