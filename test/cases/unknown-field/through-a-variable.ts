// expect: unknown-field
import { END, state, sum, value } from "graphc";

const S = state({ text: value(""), n: sum() });

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      const update = { n: 1, txet: "a" };
      return update;
    },
  },
  edges: { work: END },
});
