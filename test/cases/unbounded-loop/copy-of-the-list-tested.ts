// expect: unbounded-loop
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ log: ["a"] }) },
  edges: {
    work: (s) => {
      const log = s.log.slice();
      log.splice(0);
      return log.length >= 3 ? END : "work";
    },
  },
});
