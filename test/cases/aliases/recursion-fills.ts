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
        const l: number[] = [];
        const go = (n: number): void => {
          if (n > 4) l.push(n);
          else go(n + 1);
        };
        go(0);
        again = l.length > 0;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
