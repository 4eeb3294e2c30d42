// expect: state-mutation
// The Map is new, but the cart lines in it are the state's own, and one has its quantity raised.
import { END, state, value } from "graphc";

type Line = { sku: string; quantity: number };
const S = state({ request: value<string>(), cart: value<Line[]>([]) }).context<{
  parse: (text: string) => Promise<Line[]>;
}>();

export default S.graph({
  input: ["request"],
  start: "add",
  nodes: {
    add: async (s, { context }) => {
      const bySku = new Map(s.cart.map((line) => [line.sku, line] as const));
      for (const wanted of await context.parse(s.request)) {
        const existing = bySku.get(wanted.sku);
        if (existing) existing.quantity += wanted.quantity;
        else bySku.set(wanted.sku, wanted);
      }
      return { cart: [...bySku.values()] };
    },
  },
  edges: { add: END },
});
