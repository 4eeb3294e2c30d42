// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) =>
      new Promise((resolve) => {
        if (run.context.ok()) resolve({});
        resolve({ n: 1 });
      }),
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
