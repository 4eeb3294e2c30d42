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
        const m = new Map<string, number>();
        let step = 0;
        for (const k of context.names()) {
          if (m.size > 0) again = true;
          if (step === 1) m.set(k, 1);
          step = 1;
        }
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
