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
        const m = new Map<string, number>();
        const p = context.flag() ? (["a", 1] as const) : (["b", 2] as const);
        m.set(...(p as readonly [string, number]));
        again = m.get("b") === 2;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
