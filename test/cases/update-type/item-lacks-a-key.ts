// expect: update-type
import { append, END, state } from "graphc";

const S = state({ docs: append<{ id: string; text: string }>() });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ docs: [{ id: "a" }] }) },
  edges: { work: END },
});
