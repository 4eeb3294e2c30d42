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
        const o: Record<string, number> = {};
        let step = 0;
        for (const k of context.names()) {
          if (o.z === 1) again = true;
          if (step === 2) o[k] = 1;
          step = step === 0 ? 1 : 2;
        }
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
