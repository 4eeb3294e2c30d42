// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      let text: string;
      try {
        text = await run.context.ask();
      } catch {
        text = "";
      }
      return { text };
    },
  },
  edges: { work: END },
});
