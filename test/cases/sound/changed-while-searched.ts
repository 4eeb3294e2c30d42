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
        again = a.some((x) => {
          a[1] = 2;
          return x === 2;
        });
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
