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
        const l: number[] = [];
        context.on(() => {
          if (l.length > 0) again = true;
        });
        l.push(1);
        context.emit();
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
