// expect: ok
import { append, END, state } from "graphc";

const S = state({ log: append<string>(), all: append<string>() });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ all: [...s.log], log: [`seen ${s.log.length}`] }) },
  edges: { work: END },
});
