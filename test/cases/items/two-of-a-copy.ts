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
        const [x, y] = [...context.names()];
        again = !!x && y !== undefined && !y;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
