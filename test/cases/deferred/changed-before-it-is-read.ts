// expect: ok
// bounds: steps=1
import { END, goto, state } from "graphc";

type Context = { names(): string[]; on(listener: () => void): void };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        let again = false;
        let isOpen = true;
        isOpen = false;
        context.on(() => {
          if (isOpen) again = true;
        });
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
