// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: async (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const o = { r: false };
        const [x] = await Promise.allSettled([Promise.resolve(o)]);
        if (x.status === "fulfilled") x.value.r = true;
        again = o.r;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
