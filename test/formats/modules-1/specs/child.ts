import { append, END, state } from "graphc";

export default state({ log: append<string>() }).graph({
  start: "ask",
  nodes: { ask: (_s, run) => ({ log: [run.interrupt<string>("name?")] }) },
  edges: { ask: END },
});
