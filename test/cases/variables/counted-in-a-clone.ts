// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

export default state({ retry: value({ count: 0, notes: ["a"] }) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      const retry = structuredClone(s.retry);
      retry.count++;
      return { retry };
    },
  },
  edges: { work: (s) => (s.retry.count < 3 ? "work" : END) },
});
