// expect: ok
// bounds: steps=2
// There is no loop, and the model's amount is kept by run.once across the pause.
import { END, state, sum, value } from "graphc";

const S = state({ complaint: value<string>(), paid: sum(), reply: value("") }).context<{
  estimate: (complaint: string) => Promise<number>;
  pay: (cents: number) => Promise<void>;
}>();

export default S.graph({
  input: ["complaint"],
  start: "refund",
  nodes: {
    refund: async (s, run) => {
      const cents = await run.once("estimate", () => run.context.estimate(s.complaint));
      if (cents > 5000 && !run.interrupt<boolean>(`Refund ${cents / 100}?`)) return;
      await run.once("pay", () => run.context.pay(cents));
      return { paid: cents };
    },
    close: (s) => ({ reply: `Refunded so far: ${s.paid / 100}` }),
  },
  edges: { refund: "close", close: END },
});
