// expect: no-op-write warning
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

const CLEARED = { log: [] };

export default S.graph({
  start: "work",
  nodes: { work: () => ({ ...CLEARED }) },
  edges: { work: END },
});
