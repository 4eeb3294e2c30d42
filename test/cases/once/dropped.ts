// expect: unawaited-once warning
import { END, state, value } from "graphc";

type Shop = { items(): string[]; pay(item: string): Promise<number>; isOpen(): boolean };

export default state({ paid: value(0) })
  .context<Shop>()
  .graph({
    start: "pay",
    nodes: {
      pay: async (_s, run) => {
        const shop = run.context;
        // oxlint-disable-next-line typescript/no-floating-promises
        run.once("pay", () => shop.pay("a"));
      },
    },
    edges: { pay: END },
  });
