// expect: unbounded-loop
import { END, state, sum, value } from "graphc";

type Handler = () => { n: number };
declare const plugin: Handler;
const handlers: Record<string, Handler> = { a: () => ({ n: 1 }) };
handlers[process.env.NAME!] = plugin;
export default state({ kind: value(""), n: sum() }).graph({
  input: ["kind"],
  start: "work",
  nodes: { work: (s) => handlers[s.kind]!() },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
