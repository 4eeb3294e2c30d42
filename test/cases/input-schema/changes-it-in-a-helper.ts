// expect: broken-rule
// says: may change "to"
import { END, state, value } from "graphc";
import { z } from "zod";

const address = () => z.string().trim();
const to = address();
const inputSchema = z.object({ to });

const checkout = state({ to: value(""), memo: value("") }).graph({
  inputSchema,
  start: "pay",
  nodes: { pay: () => {} },
  edges: { pay: END },
});

export default state({ to: value(""), memo: value("") }).graph({
  start: "approve",
  nodes: { approve: (s, run) => void run.interrupt(s.to), checkout: { graph: checkout } },
  edges: { approve: "checkout", checkout: END },
  rules: { "checkout/pay": { after: "approve", unchanged: ["to"] } },
});
