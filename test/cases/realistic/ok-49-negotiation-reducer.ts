// expect: ok
// bounds: steps=8 offer=4
// A reducer adds one to `bids` for each offer, and the talks stop at four.
import { END, reducer, state, value } from "graphc";

const S = state({
  item: value<string>(),
  bids: reducer((total: number, more: number) => total + more, 0),
  best: reducer((low: number, price: number) => Math.min(low, price), 1_000_000),
  accepted: value(false),
}).context<{
  quote: (item: string) => Promise<number>;
  accept: (price: number) => Promise<boolean>;
}>();

export default S.graph({
  input: ["item"],
  start: "offer",
  nodes: {
    offer: async (s, { context }) => ({ best: await context.quote(s.item), bids: 1 }),
    weigh: async (s, { context }) => ({ accepted: await context.accept(s.best) }),
  },
  edges: {
    offer: "weigh",
    weigh: (s) => {
      const exhausted = s.bids >= 4;
      if (!s.accepted && !exhausted) return "offer";
      return END;
    },
  },
});
