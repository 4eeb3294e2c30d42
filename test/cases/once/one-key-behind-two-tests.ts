// expect: ok
import { END, state, value } from "graphc";

type Shop = { items(): string[]; pay(item: string): Promise<number> };

export default state({ paid: value(0) })
  .context<Shop>()
  .graph({
    start: "pay",
    nodes: {
      pay: async (_s, run) => {
        const shop = run.context;
        const items = shop.items();
        if (items.length > 5) await run.once("pay", () => shop.pay("a"));
        if (items.length <= 5) await run.once("pay", () => shop.pay("b"));
      },
    },
    edges: { pay: END },
  });
