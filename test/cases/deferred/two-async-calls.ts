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
        let busy = false;
        const f = async (): Promise<void> => {
          if (busy) again = true;
          busy = true;
          await context.ask();
          busy = false;
        };
        await Promise.all([f(), f()]);
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
