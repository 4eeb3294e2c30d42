// expect: update-type
import { append, END, overwrite, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ log: overwrite(0) }) },
  edges: { work: END },
});
