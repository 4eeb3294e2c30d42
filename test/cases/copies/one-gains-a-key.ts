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
        const r = context.names().map((): { k?: number } => ({}));
        const [x, y] = r;
        if (x && y) {
          x.k = 1;
          again = y.k === undefined;
        }
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
