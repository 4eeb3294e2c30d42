// expect: ok
// Each value of the field's type returns a goto.
import { END, goto, state, value } from "graphc";

export default state({ kind: value<"x" | "y">("x") }).graph({
  start: "gate",
  nodes: {
    gate: (s) => {
      if (s.kind === "x") return goto("after");
      if (s.kind === "y") return goto(END);
    },
    after: () => goto(END),
  },
});
