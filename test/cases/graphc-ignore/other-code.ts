// expect: no-op-write
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: {
    work: () => ({
      // graphc-ignore runs-twice: a placeholder
      log: [],
    }),
  },
  edges: { work: END },
});
