// expect: send-payload
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() }).context<{ list: () => string[] }>();

export default S.graph({
  start: (_s, run) => run.context.list().map((id) => send("work", { id: id.length })),
  nodes: { work: { each: (job: { id: string }) => ({ log: [job.id] }), limit: 9 } },
  edges: { work: END },
});
