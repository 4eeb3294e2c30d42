// expect: unbounded-loop
// The iterator has nothing left.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async () => {
      const it = ["x"].values();
      it.next();
      return { log: [...it] };
    },
  },
  edges: { work: (s) => (s.log.length < 3 ? "work" : END) },
});
