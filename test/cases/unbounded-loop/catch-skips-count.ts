// expect: unbounded-loop
// says: only some of the paths
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      try {
        await run.context.ask();
        return { n: 1 };
      } catch {
        return {};
      }
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
