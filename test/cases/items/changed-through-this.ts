// expect: unbounded-loop
import { END, goto, state } from "graphc";

export default state({})
  .context<{ wait(about?: unknown): Promise<string[]> }>()
  .graph({
    start: "look",
    nodes: {
      look: async (_s, { context }) => {
        const seen = { any: false };
        (await context.wait()).forEach(function (this: typeof seen) {
          this.any = true;
        }, seen);
        const again = seen.any;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
