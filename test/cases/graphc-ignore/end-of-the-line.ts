// expect: ok
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: {
    work: () => ({
      log: [], // graphc-ignore no-op-write: a placeholder
    }),
  },
  edges: { work: END },
});
