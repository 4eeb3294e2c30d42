// expect: ok
// bounds: steps=1000000
import { END, state, value } from "graphc";

export default state({ max: value(1e6), job: value({ n: 0 }) }).graph({
  input: [],
  start: "work",
  nodes: { work: (s) => ({ job: { n: s.job.n + 1 } }) },
  edges: { work: (s) => (s.job.n < s.max ? "work" : END) },
});
