// expect: state-echo
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: {
    work: (s) => {
      const log = [...s.log];
      log.push("a");
      return { log };
    },
  },
  edges: { work: END },
});
