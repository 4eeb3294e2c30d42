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
        const all = context.jobs().map(() => ({ k: "a" }));
        const [x, y] = all;
        if (x && y) {
          x.k = "b";
          again = y.k === "a";
        }
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
