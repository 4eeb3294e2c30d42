// expect: ok
// bounds: fork=4
// Both write the same count, so a lap adds 1.
import { END, merge, state } from "graphc";

export default state({ meta: merge({ n: 0 }) }).graph({
  input: [],
  start: "fork",
  nodes: {
    fork: () => {},
    a: (s) => ({ meta: { n: s.meta.n + 1 } }),
    b: (s) => ({ meta: { n: s.meta.n + 1 } }),
    meet: { join: true, run: () => {} },
  },
  edges: { fork: ["a", "b"], a: "meet", b: "meet", meet: (s) => (s.meta.n < 4 ? "fork" : END) },
});
