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
        const o = { r: false };
        try {
          throw o;
        } catch (e) {
          (e as typeof o).r = true;
        }
        again = o.r;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
