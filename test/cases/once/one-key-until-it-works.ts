// expect: ok
import { END, state, value } from "graphc";

type Shop = { items(): string[]; pay(item: string): Promise<number>; isOpen(): boolean };

export default state({ paid: value(0) })
  .context<Shop>()
  .graph({
    start: "pay",
    nodes: {
      pay: async (_s, run) => {
        const shop = run.context;
        for (const item of shop.items()) {
          try {
            return { paid: await run.once("pay", () => shop.pay(item)) };
          } catch {
            continue;
          }
        }
        return {};
      },
    },
    edges: { pay: END },
  });
