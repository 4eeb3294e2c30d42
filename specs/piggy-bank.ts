// Asks for deposits until the goal is reached. Each lap waits for a person, so the loop needs no limit.
import { END, state, sum, value } from "graphc";
import { z } from "zod";

const Amount = z.number().positive();

const Bank = state({
  goal: value(1000),
  total: sum(),
  count: sum(),
  lastDeposit: value(0),
  announcement: value<string>(),
});

export default Bank.graph({
  input: ["goal"],
  inputSchema: z.object({ goal: Amount.optional() }),
  start: "Deposit",
  nodes: {
    Deposit: (s, run) => {
      const amount = run.interrupt(`${s.total} of ${s.goal} is saved. How much do you put in?`, Amount);
      return { total: amount, count: 1, lastDeposit: amount };
    },
    Full: (s) => ({ announcement: `Saved ${s.total} in ${s.count} deposits. The goal of ${s.goal} is reached.` }),
  },
  edges: {
    Deposit: (s) => (s.total >= s.goal ? "Full" : "Deposit"),
    Full: END,
  },
});
