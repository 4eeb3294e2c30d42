// expect: ok
import { END, goto, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "a",
  nodes: {
    a: (_s, run) => {
      if (run.context.ok()) return goto("b");
      process.exit(1);
    },
    b: () => goto(END),
  },
});
