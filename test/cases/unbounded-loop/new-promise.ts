// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: {
    work: () =>
      new Promise((resolve) => {
        setTimeout(() => resolve({ n: 1 }), 1);
      }),
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
