// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { flags(): boolean[]; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const e = [...context.flags().entries()];
        for (const [, x] of e) for (const [, y] of e) if (x && !y) again = true;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
