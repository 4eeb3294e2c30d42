// expect: unbounded-loop
import { END, state, sum } from "graphc";

function step() {
  return 1;
}
// @ts-expect-error JavaScript allows it
step = () => 0; // oxlint-disable-line no-func-assign

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: step() }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
