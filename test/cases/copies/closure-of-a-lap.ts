// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { jobs(): { ok: boolean; kind: "a" | "b" }[]; isDone(): boolean };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        if (context.isDone()) return goto(END);
        let again = false;
        const fs: (() => string)[] = [];
        for (const j of context.jobs()) {
          const k = j.ok ? "a" : "b";
          fs.push(() => k);
        }
        for (const f of fs) if (f() === "b") again = true;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
