// expect: update-type
import { append, END, state, type UpdateOf } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      const update: UpdateOf<typeof S> = {};
      update.log = "a";
      return update;
    },
  },
  edges: { work: END },
});
