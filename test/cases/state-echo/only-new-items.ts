// expect: ok
import { append, END, state } from "graphc";

const S = state({ log: append<string>() }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: { work: (s, run) => ({ log: run.context.list().filter((line) => !s.log.includes(line)) }) },
  edges: { work: END },
});
