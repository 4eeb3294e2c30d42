// expect: broken-rule
// says: may change "to"
import { END, state, value } from "graphc";
import { z } from "zod";

const strict = ({ schema }: { schema: z.ZodObject<{ to: z.ZodString }> }) => schema.strict();

const S = state({ to: value("") });
const checkout = S.graph({
  inputSchema: strict({ schema: z.object({ to: z.string().trim() }) }),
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
