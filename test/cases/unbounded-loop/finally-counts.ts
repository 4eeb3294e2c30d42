// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      const update: { n?: number } = {};
      try {
        await run.context.ask();
      } catch {
        console.log("failed");
      } finally {
        update.n = 1;
      }
      return update;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
