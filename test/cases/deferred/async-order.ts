// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { ask(): Promise<boolean>; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: async (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const l: number[] = [];
        await Promise.all(
          [1, 2].map(async (x) => {
            if (x === 1) await context.ask();
            l.push(x);
          }),
        );
        again = l[0] === 2;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
