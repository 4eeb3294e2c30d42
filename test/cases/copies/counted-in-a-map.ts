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
        const m = new Map<string, { n: number }>();
        for (const k of context.names()) {
          const e = m.get(k);
          if (e) e.n++;
          else m.set(k, { n: 1 });
        }
        for (const e of m.values()) if (e.n > 1) again = true;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
