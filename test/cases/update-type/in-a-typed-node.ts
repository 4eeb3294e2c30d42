// expect: update-type
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

const work = S.node(() => ({ log: [1] }));

export default S.graph({
  start: "work",
  nodes: { work: work },
  edges: { work: END },
});
