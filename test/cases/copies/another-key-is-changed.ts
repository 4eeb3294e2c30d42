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
        const all = context.names().map(() => ({ isOpen: false, tries: 0 }));
        for (const one of all) one.tries++;
        for (const one of all) if (one.isOpen) again = true;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
