// expect: reused-key warning
import { END, state, value } from "graphc";

type Shop = { items(): string[]; pay(item: string): Promise<number>; isOpen(): boolean };

export default state({ paid: value(0) })
  .context<Shop>()
  .graph({
    start: "pay",
    nodes: {
      pay: async (_s, run) => {
        const shop = run.context;
        await Promise.all(shop.items().map((item) => run.once("pay", () => shop.pay(item))));
      },
    },
    edges: { pay: END },
  });
