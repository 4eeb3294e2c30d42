// expect: ok
// at least: work/a=10
// The call is made once for each item.
import { END, state, value } from "graphc";

const S = state({ k: value(7) });
const C = state({ left: value(2) });
const child = C.graph({
  start: "a",
  nodes: { a: (s) => ({ left: s.left - 1 }) },
  edges: { a: (s) => (s.left > 0 ? "a" : END) },
});

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (_, run) => {
      await Promise.all(
        Array(2)
          .fill(() => run.call(child, { left: 5 }))
          .map((f) => f()),
      );
    },
  },
  edges: { work: END },
});
