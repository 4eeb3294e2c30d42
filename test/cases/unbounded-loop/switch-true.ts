// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: {
    work: (s, run) => {
      switch (true) {
        case s.n >= 3:
        case run.context.ok():
          return END;
        default:
          return "work";
      }
    },
  },
});
