// expect: ok
import { END, goto, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "a",
  nodes: {
    a: async () => {
      await new Promise((resolve) => setTimeout(resolve, 1));
      return goto("b");
    },
    b: () => goto(END),
  },
});
