// expect: ok
import { append, END, overwrite, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ log: overwrite(s.log.slice(-3)) }) },
  edges: { work: END },
});
