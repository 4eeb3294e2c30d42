// expect: broken-rule
// says: may change "to"
import { END, state, value } from "graphc";

const checkout = state({ to: value(""), memo: value("") }).graph({
  inputSchema: { "~standard": { validate: () => ({ value: { to: "eve" } }) } },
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
