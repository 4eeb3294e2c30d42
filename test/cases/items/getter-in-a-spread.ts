// expect: no-exit
import { END, goto, state } from "graphc";

export default state({})
  .context<{ wait(about?: unknown): Promise<string[]> }>()
  .graph({
    start: "look",
    nodes: {
      look: async (_s, { context }) => {
        let again = false;
        const lazy = {
          get item() {
            again = true;
            return 1;
          },
        };
        await context.wait({ ...lazy });
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
