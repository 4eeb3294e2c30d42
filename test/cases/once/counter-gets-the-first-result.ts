// expect: reused-key, unbounded-loop
import { END, state, value } from "graphc";

export default state({ n: value(0) }).graph({
  input: [],
  start: "count",
  nodes: {
    count: async (s, run) => {
      await run.once("n", () => s.n);
      return { n: await run.once("n", () => s.n + 1) };
    },
  },
  edges: { count: (s) => (s.n < 3 ? "count" : END) },
});
