// expect: unbounded-fanout warning
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() }).context<{ list: () => string[] }>();

export default S.graph({
  start: (_s, run) => run.context.list().map((id) => send("work", id)),
  nodes: { work: { each: (id: string) => ({ log: [id] }) } },
  edges: { work: END },
});
