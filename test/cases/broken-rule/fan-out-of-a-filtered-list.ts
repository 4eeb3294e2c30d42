// expect: broken-rule
// The list has an item, but the filter may leave none.
import { append, END, send, state, value } from "graphc";

const S = state({ invoices: value<string[]>([]), checked: append<string>() });

export default S.graph({
  start: (s) => (s.invoices.length > 0 ? s.invoices.filter((id) => id !== "").map((id) => send("check", id)) : END),
  nodes: { check: { each: (id: string) => ({ checked: [id] }), limit: 50 }, pay: () => {} },
  edges: { check: "pay", pay: END },
  rules: { pay: { after: "check" } },
});
