// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        let k = "a" as "a" | "b";
        k = "a";
        const f = (): void => {
          k = "b";
        };
        f();
        switch (k) {
          case "a":
            return goto(END);
        }
        again = true;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
