// expect: broken-rule
// The list has an item, but may have no second.
import { append, END, send, state, value } from "graphc";

const S = state({ invoices: value<string[]>([]), checked: append<string>() });

export default S.graph({
  start: (s) => (s.invoices.length > 0 ? s.invoices.slice(1).map((id) => send("check", id)) : END),
  nodes: { check: { each: (id: string) => ({ checked: [id] }), limit: 50 }, pay: () => {} },
  edges: { check: "pay", pay: END },
  rules: { pay: { after: "check" } },
});
