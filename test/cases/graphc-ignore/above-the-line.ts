// expect: ok
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: {
    work: () => ({
      // graphc-ignore no-op-write: a placeholder
      log: [],
    }),
  },
  edges: { work: END },
});
