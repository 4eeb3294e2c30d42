// expect: ok
// However they round, two deductions raise nothing.
import { END, state, value } from "graphc";

export default state({ amount: value<number>(), balance: value<number>() }).graph({
  input: ["amount", "balance"],
  start: (s) => (s.amount <= 100 ? "adjust" : END),
  nodes: { adjust: (s) => ({ amount: s.amount - 0.1 - 0.2 }), pay: () => {} },
  edges: { adjust: "pay", pay: END },
  rules: { pay: { when: (s) => s.amount <= 100 } },
});
