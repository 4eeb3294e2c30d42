// expect: ok
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() }).context<{ list: () => string[] }>();

export default S.graph({
  start: (_s, run) => {
    const sends = [];
    for (const id of run.context.list()) sends.push(send("work", { id }));
    return sends;
  },
  nodes: { work: { each: (job: { id: string }) => ({ log: [job.id] }), limit: 9 } },
  edges: { work: END },
});
