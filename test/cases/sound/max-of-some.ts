// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { flag(): boolean; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        again = Math.max(...[1, 5].filter(() => context.flag())) === 1;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
