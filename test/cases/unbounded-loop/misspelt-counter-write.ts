// expect: unknown-field
import { END, state, sum, value } from "graphc";

const S = state({ n: sum(), text: value("") });

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      const update = { nn: 1, text: "a" };
      return update;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
