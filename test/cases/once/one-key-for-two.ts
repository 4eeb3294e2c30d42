// expect: reused-key warning
// says: from the call on line
import { END, state, value } from "graphc";

type Shop = { items(): string[]; pay(item: string): Promise<number>; isOpen(): boolean };

export default state({ paid: value(0) })
  .context<Shop>()
  .graph({
    start: "pay",
    nodes: {
      pay: async (_s, run) => {
        const shop = run.context;
        await run.once("pay", () => shop.pay("a"));
        await run.once("pay", () => shop.pay("b"));
      },
    },
    edges: { pay: END },
  });
