// expect: unbounded-loop
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ list: () => string[] }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      let n = 0;
      try {
        JSON.parse(run.context.list().join());
        n = 1;
      } catch {
        console.log("bad");
      }
      return { n };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
