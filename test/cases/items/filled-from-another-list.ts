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
        const all: string[] = [],
          m: string[] = [];
        for (const _ of context.names()) {
          if (m.length > 0) again = true;
          if (all.length > 0) m.push("x");
          all.push("y");
        }
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
