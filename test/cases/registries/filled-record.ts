// expect: ok
// bounds: steps=3
import { END, state, sum, value } from "graphc";

type Handler = () => { n: number };
const handlers: Record<string, Handler> = {};
handlers.a = () => ({ n: 1 });
for (const name of ["b", "c"]) handlers[name] = () => ({ n: 2 });
export default state({ kind: value(""), n: sum() }).graph({
  input: ["kind"],
  start: "work",
  nodes: { work: (s) => handlers[s.kind]!() },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
