// expect: unbounded-loop
import { END, state, sum, value } from "graphc";

const S = state({ tries: sum(), error: value<string | null>(null) }).context<{ go(): Promise<void> }>();
export default S.graph({
  start: "t",
  nodes: {
    t: async (s, { context }) => {
      try {
        await context.go();
        return { error: null };
      } catch (e) {
        return { tries: 1, error: String(e) };
      }
    },
  },
  edges: { t: (s) => (!s.error && s.tries < 3 ? "t" : END) },
});
