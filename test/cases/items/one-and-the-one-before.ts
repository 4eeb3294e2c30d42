// expect: unbounded-loop
import { END, goto, state } from "graphc";

type Context = { names(): string[]; jobs(): { ok: boolean; kind: "a" | "b" }[]; flags(): boolean[] };

export default state({})
  .context<Context>()
  .graph({
    start: "look",
    nodes: {
      look: (_s, { context }) => {
        let again = false;
        const all = context.jobs().map((j) => ({ k: j.ok ? "a" : "b" }));
        let p: { k: string } | undefined;
        for (const x of all) {
          if (p?.k === "a" && x.k === "b") again = true;
          p = x;
        }
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
