// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: {
      run: async (_s, run) => {
        await run.context.ask();
        return { n: 1 };
      },
      onError: "work",
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
