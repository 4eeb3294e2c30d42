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
        const o = { r: false };
        const go = (n: number): void => {
          if (n > 4) o.r = true;
          else go(n + 1);
        };
        go(0);
        again = o.r;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
