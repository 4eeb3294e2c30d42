// expect: ok
import { append, END, state, value } from "graphc";

const S = state({ log: append<string>(), text: value("") });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ ...s, log: ["a"] }) },
  edges: { work: END },
});
