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
        let n = 0;
        await Promise.all(
          [1, 2].map(async () => {
            const b = n;
            await context.ask();
            n = b + 1;
          }),
        );
        again = n === 1;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
