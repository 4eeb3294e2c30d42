// expect: unbounded-loop
import { END, goto, state } from "graphc";

export default state({})
  .context<{ wait(about?: unknown): Promise<string[]> }>()
  .graph({
    start: "look",
    nodes: {
      look: async (_s, { context }) => {
        let last = 0;
        const first = async () => {
          await context.wait();
          last = 1;
        };
        const second = async () => {
          await context.wait();
          last = 2;
        };
        await Promise.all([first(), second()]);
        const again = last === 1;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
