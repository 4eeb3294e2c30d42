// expect: state-mutation
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      s.log.length = 0;
    },
  },
  edges: { work: END },
});
