import { END, goto, send, state, sum, value } from "graphc";

export default state({ items: value<number[]>(), total: sum() }).graph({
  input: ["items"],
  start: (s) => s.items.map((item) => send("add", item)),
  nodes: { add: { limit: 9, each: (total: number) => goto(END, { total }) } },
});
