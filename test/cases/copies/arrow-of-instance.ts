// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { flags(): boolean[]; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        class T {
          k: number;
          constructor(f: boolean) {
            this.k = f ? 1 : 2;
          }
          get = (): number => this.k;
        }
        const ts = context.flags().map((f) => new T(f));
        again = ts[0]?.get() === 1 && ts[1]?.get() === 2;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
