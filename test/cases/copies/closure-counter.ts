// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { names(): string[]; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const fs = context.names().map(() => {
          let n = 0;
          return () => ++n;
        });
        const [f, g] = fs;
        if (f && g) {
          f();
          again = g() === 1;
        }
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
