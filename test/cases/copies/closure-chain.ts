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
        let f = (): number => 0;
        for (const _ of context.names()) {
          const g = f;
          f = () => g() + 1;
        }
        again = f() > 4;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
