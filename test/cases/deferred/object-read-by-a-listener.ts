// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { on(listener: () => void): void; emit(): void; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const o = { r: false };
        context.on(() => {
          if (o.r) again = true;
        });
        o.r = true;
        context.emit();
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
