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
        type N = { next?: N };
        const head: N = {};
        let t = head;
        for (const _ of context.names()) {
          const n: N = {};
          t.next = n;
          t = n;
        }
        again = !!head.next?.next?.next;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
