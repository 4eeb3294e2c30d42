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
        const m = new Map([
          [1, "x"],
          [NaN, "y"],
        ]);
        again = m.get(NaN) === "y";
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
