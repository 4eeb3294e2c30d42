// expect: broken-rule
// says: may change "to"
import { END, state, value } from "graphc";
import { z } from "zod";

const S = state({ to: value<{ iban: string; note?: string | undefined }>({ iban: "" }) });
const checkout = S.graph({
  inputSchema: z.object({ to: z.object({ iban: z.string() }) }),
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
