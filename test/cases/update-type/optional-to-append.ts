// expect: ok
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

declare function load(): Promise<{ lines?: string[] }>;

export default S.graph({
  start: "work",
  nodes: { work: async () => ({ log: (await load()).lines }) },
  edges: { work: END },
});
