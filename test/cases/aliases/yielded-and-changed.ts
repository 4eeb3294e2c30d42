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
        function* g() {
          yield o;
        }
        for (const x of g()) x.r = true;
        again = o.r;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
