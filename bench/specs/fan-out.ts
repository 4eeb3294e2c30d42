import { append, END, send, state, value } from "graphc";

export default state({ items: value<number[]>(), doubled: append<number>() }).graph({
  input: ["items"],
  start: (s) => s.items.map((item) => send("double", item)),
  nodes: { double: { limit: 100_000, each: async (item: number) => ({ doubled: [item * 2] }) } },
  edges: { double: END },
});
