// expect: broken-rule
// says: its own initial value of "amount"
// With no amount given, the subgraph asks about its own initial value.
import { END, state, value } from "graphc";

const review = state({ amount: value<number | undefined>(0) }).graph({
  start: "approve",
  nodes: { approve: (s, run) => void run.interrupt(s.amount) },
  edges: { approve: END },
});

export default state({ amount: value<number | undefined>() }).graph({
  start: "review",
  nodes: { review: { graph: review }, pay: () => {} },
  edges: { review: "pay", pay: END },
  rules: { pay: { after: "review/approve", unchanged: ["amount"] } },
});
