// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const o: Record<string, number> = {};
        let i = 0;
        o[i] = ++i;
        again = o[0] === 1;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
