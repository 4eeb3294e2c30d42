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
        again = Object.keys({ b: 1, 1: 2 })[0] === "1";
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
