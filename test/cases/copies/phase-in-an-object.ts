// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { names(): string[]; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        let st = { p: "a" };
        for (const _ of context.names()) st = { p: st.p === "a" ? "b" : st.p === "b" ? "c" : st.p === "c" ? "d" : "e" };
        again = st.p === "e";
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
