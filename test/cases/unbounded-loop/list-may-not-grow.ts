// expect: unbounded-loop
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ log: run.context.list() }) },
  edges: { work: (s) => (s.log.length < 3 ? "work" : END) },
});
