// expect: ok
import { END, goto, state, value } from "graphc";

const S = state({ kind: value<"x" | "y">("x") });

export default S.graph({
  start: "a",
  nodes: {
    a: (s) => {
      if (s.kind === "x") return goto(END);
      if (s.kind === "y") return goto("b");
      throw new Error("no such kind");
    },
    b: () => goto(END),
  },
});
