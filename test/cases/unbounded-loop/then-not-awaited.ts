// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      let n = 0;
      void run.context.ask().then(
        () => {
          n = 1;
        },
        () => {
          n = 1;
        },
      );
      return { n };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
