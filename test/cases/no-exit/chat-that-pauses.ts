// expect: ok
import { append, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ log: [run.interrupt<string>("say")] }) },
  edges: { work: "work" },
});
