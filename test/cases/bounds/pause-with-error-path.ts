// expect: unbounded-loop
// A failure before the pause leads round again.
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "ask",
  nodes: { ask: { run: (_, run) => ({ log: [run.interrupt<string>("Go on?")] }), onError: "ask" } },
  edges: { ask: END },
});
