// expect: send-payload
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() }).context<{ list: () => string[] }>();

const spread = <T>(items: T[]) => items.map((item) => send("work", item));

export default S.graph({
  start: (_s, run) => spread(run.context.list()),
  nodes: { work: { each: (job: { id: string }) => ({ log: [job.id] }), limit: 9 } },
  edges: { work: END },
});
