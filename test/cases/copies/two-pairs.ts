// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { jobs(): { ok: boolean; kind: "a" | "b" }[]; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const r = context.jobs().map((j) => [j.kind, j.ok ? 1 : 2] as const);
        again = r[0]?.[1] === 1 && r[1]?.[1] === 2;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
