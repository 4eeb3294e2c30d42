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
        const o: { r?: boolean } = {};
        const x = context.first([o]);
        x.r = true;
        again = o.r === true;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
