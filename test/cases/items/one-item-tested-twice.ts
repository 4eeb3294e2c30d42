// expect: ok
// bounds: steps=1
import { END, goto, state } from "graphc";

type Context = { names(): string[]; jobs(): { ok: boolean; kind: "a" | "b" }[]; flags(): boolean[] };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        let again = false;
        const all = context.jobs().map((job) => ({ kind: job.ok ? "a" : "b" }));
        for (const one of all) if (one.kind === "a") again ||= ["b"].includes(one.kind);
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
