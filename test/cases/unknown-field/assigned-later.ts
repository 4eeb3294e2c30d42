// expect: unknown-field
import { END, state, value, type UpdateOf } from "graphc";

const S = state({ text: value("") });

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      const update: UpdateOf<typeof S> = {};
      update.txet = "a";
      return update;
    },
  },
  edges: { work: END },
});
