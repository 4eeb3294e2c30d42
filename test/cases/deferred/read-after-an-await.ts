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
        let ready = false;
        const p = (async () => {
          await context.ask();
          if (ready) again = true;
        })();
        ready = true;
        await p;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
