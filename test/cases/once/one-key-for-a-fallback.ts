// expect: ok
// A function that throws leaves its key free.
import { END, state, value } from "graphc";

type Shop = { items(): string[]; pay(item: string): Promise<number>; isOpen(): boolean };

export default state({ paid: value(0) })
  .context<Shop>()
  .graph({
    start: "pay",
    nodes: {
      pay: async (_s, run) => {
        const shop = run.context;
        try {
          await run.once("pay", () => shop.pay("a"));
        } catch {
          await run.once("pay", () => shop.pay("b"));
        }
      },
    },
    edges: { pay: END },
  });
