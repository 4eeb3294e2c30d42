// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

declare function audit(update: Readonly<{ n: number }>): void;

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      const update = { n: 1 };
      audit(update);
      return update;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
