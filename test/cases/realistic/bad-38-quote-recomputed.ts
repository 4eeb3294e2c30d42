// expect: unstable-question
// The model's amount is asked for again on resume, so the sum paid may not be the one approved.
import { END, state, sum, value } from "graphc";

const S = state({ complaint: value<string>(), paid: sum() }).context<{
  assess: (complaint: string) => Promise<{ cents: number; reason: string }>;
  pay: (cents: number) => Promise<void>;
}>();

export default S.graph({
  input: ["complaint"],
  start: "refund",
  nodes: {
    refund: async (s, run) => {
      const { cents, reason } = await run.context.assess(s.complaint);
      const question = `Refund ${(cents / 100).toFixed(2)} for ${reason}?`;
      if (!run.interrupt<boolean>(question)) return;
      await run.once("pay", () => run.context.pay(cents));
      return { paid: cents };
    },
  },
  edges: { refund: END },
});
