// expect: ok
// bounds: steps=3
import { END, state, sum, value } from "graphc";

const S = state({ n: sum(), text: value("") }).context<{ ask: () => Promise<string> }>();

const count = async () => ({ n: 1 });

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      const [a, b] = await Promise.all([count(), run.context.ask()]);
      return { ...a, text: b };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
