// expect: unbounded-loop
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: {
    work: () => {
      const log = ["a"];
      log.pop();
      return { log };
    },
  },
  edges: { work: (s) => (s.log.length >= 3 ? END : "work") },
});
