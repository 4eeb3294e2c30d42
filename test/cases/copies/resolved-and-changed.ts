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
        const x = await new Promise<typeof o>((done) => done(o));
        x.r = true;
        again = o.r;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
