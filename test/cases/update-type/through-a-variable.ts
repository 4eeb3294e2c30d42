// expect: update-type
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      const update = { log: [1] };
      return update;
    },
  },
  edges: { work: END },
});
