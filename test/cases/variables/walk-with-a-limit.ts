// expect: ok
// bounds: steps=7
import { END, state, value } from "graphc";

export default state({ plan: value<string[]>([]), i: value(0) }).graph({
  input: ["plan"],
  start: "work",
  nodes: { work: { limit: 7, run: (s) => ({ i: s.i + 1 }) } },
  edges: { work: (s) => (s.i < s.plan.length ? "work" : END) },
});
