// expect: ok
// The router sends only when the list has an item.
import { append, END, send, state, value } from "graphc";

const S = state({ invoices: value<string[]>([]), checked: append<string>() });

export default S.graph({
  start: (s) => (s.invoices.length > 0 ? s.invoices.map((id) => send("check", id)) : END),
  nodes: { check: { each: (id: string) => ({ checked: [id] }), limit: 50 }, pay: () => {} },
  edges: { check: "pay", pay: END },
  rules: { pay: { after: "check" } },
});
