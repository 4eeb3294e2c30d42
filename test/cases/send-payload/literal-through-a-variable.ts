// expect: ok
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: () => (["fast", "slow"] as const).map((mode) => send("work", { mode })),
  nodes: { work: { each: (job: { mode: "fast" | "slow" }) => ({ log: [job.mode] }), limit: 2 } },
  edges: { work: END },
});
