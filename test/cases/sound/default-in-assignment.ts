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
        let a: number | undefined;
        [a = ((again = true), 1)] = [] as number[];
        return again && a === 1 ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
