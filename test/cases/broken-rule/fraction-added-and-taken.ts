// expect: broken-rule
// 0.1 + 0.2 - 0.2 is more than 0.1.
import { END, state, value } from "graphc";

export default state({ amount: value<number>(), balance: value<number>() }).graph({
  input: ["amount", "balance"],
  start: (s) => (s.amount <= s.balance ? "adjust" : END),
  nodes: { adjust: (s) => ({ amount: s.amount + 0.2 - 0.2 }), pay: () => {} },
  edges: { adjust: "pay", pay: END },
  rules: { pay: { when: (s) => s.amount <= s.balance } },
});
