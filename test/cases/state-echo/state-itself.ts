// expect: state-echo
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: { work: (s) => s },
  edges: { work: END },
});
