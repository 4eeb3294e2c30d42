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
        const all = [1, 2];
        let step = 0;
        for (const _ of context.names()) {
          if (!all.includes(2)) again = true;
          if (step === 1) all.pop();
          step = 1;
        }
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
