// expect: unawaited-once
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
        await shop.pay("fee");
        // oxlint-disable-next-line typescript/no-misused-promises
        items.forEach((item) => run.once(item, () => shop.pay(item)));
      },
    },
    edges: { pay: END },
  });
