// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      const update = { n: 0 };
      const fill = async () => {
        await run.context.ask().catch(() => "");
        update.n = 1;
      };
      void fill();
      return update;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
