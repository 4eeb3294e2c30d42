// expect: unbounded-loop
import { END, state, sum, value } from "graphc";

type Handler = () => { n: number };
function registry() {
  const all: Record<string, Handler> = { a: () => ({ n: 1 }) };
  return { put: (name: string, handler: Handler) => (all[name] = handler), get: (name: string) => all[name]! };
}
const { put, get } = registry();
put("b", () => ({ n: 0 }));
export default state({ kind: value(""), n: sum() }).graph({
  input: ["kind"],
  start: "work",
  nodes: { work: (s) => get(s.kind)() },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
