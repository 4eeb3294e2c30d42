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
        const q = new Set([1]);
        q.forEach((x) => {
          if (x === 1) q.add(2);
          else again = true;
        });
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
