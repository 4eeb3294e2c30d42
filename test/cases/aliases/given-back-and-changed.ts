// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { first<T>(list: readonly T[]): T; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const o = { r: false };
        const x = context.first([o]);
        x.r = true;
        again = o.r;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
