// expect: dead-end
import { END, goto, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ pick: () => "a" | "b" }>();

export default S.graph({
  start: "a",
  nodes: {
    a: (_s, run) => {
      switch (run.context.pick()) {
        case "b":
          return goto("b");
      }
    },
    b: () => goto(END),
  },
});
