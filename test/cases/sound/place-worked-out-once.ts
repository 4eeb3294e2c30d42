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
        const a = [0, 0, 0];
        let i = 0;
        a[i++]! += 1;
        again = i === 1;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
