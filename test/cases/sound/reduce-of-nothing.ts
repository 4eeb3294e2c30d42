// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { risky(): void; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        let n = 0;
        try {
          context.risky();
          n = 1;
          const l: number[] = [];
          l.reduce((a, b) => a + b);
          n = 2;
        } catch {
          again = n === 1;
        }
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
