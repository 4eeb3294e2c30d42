// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      for (let i = 0; i < 3; i++) {
        try {
          await run.context.ask();
          return { n: 1 };
        } catch {
          continue;
        }
      }
      throw new Error("spent");
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
