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
        const first: number[] = [];
        let a = first,
          b: number[] = [];
        [a, b] = [b, a];
        b.push(1);
        again = first.length > 0;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
