// expect: ok
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: (s) => [send("work", { ...s, id: "a" })],
  nodes: { work: { each: (job: { id: string }) => ({ log: [job.id] }), limit: 9 } },
  edges: { work: END },
});
