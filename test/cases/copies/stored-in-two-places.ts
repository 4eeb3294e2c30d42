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
        const a: { d: boolean }[] = [];
        const m = new Map<string, { d: boolean }>();
        for (const k of context.names()) {
          const o = { d: false };
          a.push(o);
          m.set(k, o);
        }
        const h = m.get("a");
        if (h) h.d = true;
        for (const o of a) if (o.d) again = true;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
