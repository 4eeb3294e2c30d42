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
        const a: (number | undefined)[] = [];
        a[2] = 1;
        for (const x of a) if (x === undefined) again = true;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
