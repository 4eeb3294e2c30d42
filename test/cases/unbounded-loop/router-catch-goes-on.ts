// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: {
    work: (s, run) => {
      try {
        return run.context.ok() || s.n >= 3 ? END : "work";
      } catch {
        return "work";
      }
    },
  },
});
