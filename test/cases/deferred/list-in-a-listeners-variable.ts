// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { on(listener: () => void): void; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        let l: number[] = [];
        const first = l;
        context.on(() => {
          l = [1];
        });
        l.push(2);
        again = first.length > 0;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
