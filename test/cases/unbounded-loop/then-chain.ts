// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) =>
      run.context
        .ask()
        .then(() => ({ n: 1 }))
        .catch(() => ({ n: 1 })),
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
