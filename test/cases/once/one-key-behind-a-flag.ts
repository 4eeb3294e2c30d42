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
        let isPaid = false;
        for (const item of items) {
          if (!isPaid) await run.once("pay", () => shop.pay(item));
          isPaid = true;
        }
      },
    },
    edges: { pay: END },
  });
