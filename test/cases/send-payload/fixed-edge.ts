// expect: send-payload
import { append, END, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: "work",
  nodes: { work: { each: (job: { id: string }) => ({ log: [job.id] }), limit: 9 } },
  edges: { work: END },
});
