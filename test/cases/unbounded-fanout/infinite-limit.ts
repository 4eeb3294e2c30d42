// expect: ok
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() }).context<{ list: () => string[] }>();

export default S.graph({
  start: (_s, run) => run.context.list().flatMap((id) => (id ? [send("work", id)] : [])),
  nodes: { work: { each: (id: string) => ({ log: [id] }), limit: Infinity } },
  edges: { work: END },
});
