// expect: ok
// bounds: work/inner=3
// Each call starts the count at 0.
import { END, state, sum } from "graphc";

const child = state({ n: sum() }).graph({
  start: "inner",
  nodes: { inner: () => ({ n: 1 }) },
  edges: { inner: (s) => (s.n === 3 ? END : "inner") },
});
export default state({}).graph({
  input: [],
  start: "work",
  nodes: {
    work: async (_s, run) => {
      await run.call(child, {});
    },
  },
  edges: { work: END },
});
