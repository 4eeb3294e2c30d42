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
        const [flag] = [...context.flags()];
        const isOn = !!flag;
        const again = isOn && !flag;
        return again ? goto("look") : goto(END);
      },
    },
    edges: {},
  });
