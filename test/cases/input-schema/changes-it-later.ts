// expect: broken-rule
// says: may change "to"
import { END, state, value } from "graphc";
import { z } from "zod";

let to = z.string();
if (Math.random() < 0.5) to = to.trim();

const S = state({ to: value("") });
const checkout = S.graph({
  inputSchema: z.object({ to }),
  start: "pay",
  nodes: { pay: () => {} },
  edges: { pay: END },
});

export default S.graph({
  start: "approve",
  nodes: { approve: (s, run) => void run.interrupt(s.to), checkout: { graph: checkout } },
  edges: { approve: "checkout", checkout: END },
  rules: { "checkout/pay": { after: "approve", unchanged: ["to"] } },
});
