// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { name(): string; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const o: Record<string, number> = { a: 1, b: 2 };
        const { [context.name()]: _, ...rest } = o;
        again = rest.a === undefined;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
