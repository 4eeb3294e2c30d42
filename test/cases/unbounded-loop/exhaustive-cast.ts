// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ pick: () => "a" | "b" }>();

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: {
    work: (s, run) => {
      if (s.n >= 3) return END;
      const kind = run.context.pick();
      switch (kind) {
        case "a":
          return "work";
        case "b":
          return END;
        default: {
          const never: never = kind;
          return never;
        }
      }
    },
  },
});
