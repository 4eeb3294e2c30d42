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
        for (let at = 0; at < items.length; at++) await run.once(`pay ${at}`, () => shop.pay(items[at]!));
      },
    },
    edges: { pay: END },
  });
