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
        class A {
          static readonly l: number[] = [];
        }
        A.l.push(1);
        again = A.l.length > 0;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
