// expect: unbounded-loop
import { END, state, sum, value } from "graphc";

type Handler = () => { n: number };
const handlers: Record<string, Handler> = { a: () => ({ n: 1 }) };
export function register(name: string, handler: Handler) {
  handlers[name] = handler;
}
export default state({ kind: value(""), n: sum() }).graph({
  input: ["kind"],
  start: "work",
  nodes: { work: (s) => handlers[s.kind]!() },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
