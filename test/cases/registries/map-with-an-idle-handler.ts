// expect: unbounded-loop
import { END, state, sum, value } from "graphc";

type Handler = () => { n: number };
const handlers = new Map<string, Handler>([["a", () => ({ n: 1 })]]);
handlers.set("b", () => ({ n: 0 }));
export default state({ kind: value(""), n: sum() }).graph({
  input: ["kind"],
  start: "work",
  nodes: { work: (s) => handlers.get(s.kind)!() },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
