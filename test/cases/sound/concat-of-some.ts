// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { flag(): boolean; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const x = [[1], [2]].filter(() => context.flag());
        again = ([] as number[]).concat(...x).length === 0;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
