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
        const a = [1, 1];
        a.forEach((x) => {
          if (x === 2) again = true;
          a[1] = 2;
        });
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
