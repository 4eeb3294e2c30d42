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
        const all = context.jobs().map((j) => ({ k: j.ok }));
        all.forEach((x) =>
          all.forEach((y) => {
            if (x.k && !y.k) again = true;
          }),
        );
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
