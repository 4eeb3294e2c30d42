// expect: ok
// bounds: steps=6 a=6
import { END, state } from "graphc";

export default state({}).graph({
  start: ["a", "b"],
  nodes: { a: () => {}, b: () => {} },
  edges: { a: (_s, run) => (run.step < 6 ? "a" : END), b: (_s, run) => (run.step < 6 ? "b" : END) },
});
