// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") }).context<{ ask: () => Promise<string> }>();

export default S.graph({
  start: "work",
  nodes: {
    work: async (_s, run) => {
      let text: string | undefined;
      while (!text) text = await run.context.ask();
      return { text };
    },
  },
  edges: { work: END },
});
