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
        const all: { ok: boolean }[] = [];
        for (const j of context.jobs()) {
          const o = { ok: true };
          all.push(o);
          if (!j.ok) o.ok = false;
        }
        for (const o of all) if (!o.ok) again = true;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
