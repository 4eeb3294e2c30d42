// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { names(): string[]; jobs(): { ok: boolean; kind: "a" | "b" }[]; flags(): boolean[] };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        let again = false;
        const all = context.jobs().map((j) => j.ok);
        for (const x of all) for (const y of all) if (x && !y) again = true;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
