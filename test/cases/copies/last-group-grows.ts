// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { names(): string[]; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const gs: string[][] = [];
        let cur: string[] | undefined;
        for (const k of context.names()) {
          if (!cur) {
            cur = [];
            gs.push(cur);
          }
          cur.push(k);
        }
        for (const g of gs) if (g.length > 1) again = true;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
