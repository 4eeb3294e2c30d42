// expect: update-type
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

declare function load(): Promise<{ log: string }>;

export default S.graph({
  start: "work",
  nodes: { work: () => load() },
  edges: { work: END },
});
