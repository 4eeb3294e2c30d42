// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { jobs(): { ok: boolean; kind: "a" | "b" }[]; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: async (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const r = await Promise.all(context.jobs().map(async (j) => (j.ok ? "a" : "b")));
        again = r[0] === "a" && r[1] === "b";
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
