// expect: state-mutation
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      s.log.push("a");
      return { log: s.log };
    },
  },
  edges: { work: END },
});
