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
        const all: number[] = [];
        let step = 0;
        for (const _ of context.names()) {
          if (all.length > 0) again = true;
          if (step === 1) all.push(1);
          step = 1;
        }
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
