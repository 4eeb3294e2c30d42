// expect: unstable-question warning
// The function of a once is followed with the key that it is given.
import { END, state, value } from "graphc";

const S = state({ receipt: value("") }).context<{
  quote: () => Promise<number>;
  pay: (amount: number, key: string) => Promise<string>;
}>();

export default S.graph({
  start: "refund",
  nodes: {
    refund: async (_, run) => {
      const amount = await run.context.quote();
      if (!run.interrupt<boolean>(amount)) return {};
      return { receipt: await run.once("pay", ({ idempotencyKey }) => run.context.pay(amount, idempotencyKey)) };
    },
  },
  edges: { refund: END },
});
