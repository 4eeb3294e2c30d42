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
        let ready = false;
        function* g() {
          if (ready) again = true;
          yield 1;
        }
        const it = g();
        ready = true;
        it.next();
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
