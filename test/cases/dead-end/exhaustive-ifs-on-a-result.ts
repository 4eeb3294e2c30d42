// expect: ok
import { END, goto, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ pick: () => "a" | "b" }>();

export default S.graph({
  start: "a",
  nodes: {
    a: (_s, run) => {
      const kind = run.context.pick();
      if (kind === "a") return goto(END);
      if (kind === "b") return goto("b");
    },
    b: () => goto(END),
  },
});
