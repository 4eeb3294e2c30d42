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
        const fee = () => run.once("fee", () => shop.pay("fee"));
        let paid = await fee();
        for (const item of shop.items()) paid += item.length * (await fee());
        return { paid };
      },
    },
    edges: { pay: END },
  });
