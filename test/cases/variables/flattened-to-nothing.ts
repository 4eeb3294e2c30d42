// expect: unbounded-loop
// The inner list may be empty.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ list: () => string[] }>();

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (_, run) => {
      return { log: [[run.context.list()]].flat(2) };
    },
  },
  edges: { work: (s) => (s.log.length < 3 ? "work" : END) },
});
