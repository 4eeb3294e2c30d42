// expect: unbounded-loop
import { END, state, value } from "graphc";

const S = state({ text: value("") }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      try {
        await run.context.ask();
      } catch {
        return {};
      }
      return { text: run.interrupt<string>("next?") };
    },
  },
  edges: { work: (s) => (s.text ? END : "work") },
});
