// expect: update-type
import { append, END, goto, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: { work: () => goto(END, { log: "a" }) },
  edges: { work: END },
});
