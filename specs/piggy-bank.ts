// Deposits go in one at a time until the goal is reached.
import { END, state, sum, value } from "graphc";

const Bank = state({
  goal: value(1000),
  deposits: value<number[]>(),
  total: sum(),
  count: sum(),
  lastDeposit: value(0),
  announcement: value<string | undefined>(),
});

export default Bank.graph({
  input: ["goal", "deposits"],
  output: ["total", "count", "lastDeposit", "announcement"],
  start: (s) => (s.deposits.length > 0 ? "Deposit" : END),
  nodes: {
    Deposit: {
      limit: 100,
      run: (s, run) => {
        const amount = s.deposits[run.visit - 1] ?? 0;
        return { total: amount, count: 1, lastDeposit: amount };
      },
    },
    Full: (s) => ({ announcement: `Saved ${s.total} in ${s.count} deposits. The goal of ${s.goal} is reached.` }),
  },
  edges: {
    Deposit: (s, run) => {
      if (s.total >= s.goal) return "Full";
      return run.visit < s.deposits.length ? "Deposit" : END;
    },
    Full: END,
  },
});
