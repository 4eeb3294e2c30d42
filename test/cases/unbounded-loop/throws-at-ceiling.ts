// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: {
    work: (s, run) => {
      if (s.n >= 3) throw new Error("spent");
      return run.context.ok() ? END : "work";
    },
  },
});
