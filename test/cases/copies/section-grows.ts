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
        const gs: { l: string[] }[] = [];
        for (const k of context.names()) {
          const last = gs.at(-1);
          if (last) last.l.push(k);
          else gs.push({ l: [] });
        }
        for (const g of gs) if (g.l.length > 0) again = true;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
