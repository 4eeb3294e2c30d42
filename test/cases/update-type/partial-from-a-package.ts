// expect: ok
import { append, END, state, value, type StateOf } from "graphc";

const S = state({ text: value(""), log: append<string>() });

declare function load(): Promise<Partial<StateOf<typeof S>>>;

export default S.graph({
  start: "work",
  nodes: { work: () => load() },
  edges: { work: END },
});
