// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { flag(): boolean; names(): string[]; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        let d = 0;
        for (const _ of context.names()) d = Math.max(d, context.flag() ? 1 : 0) + 1;
        again = d > 5;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
