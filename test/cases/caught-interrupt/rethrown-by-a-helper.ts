// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") });

function passOn(error: unknown): void {
  if (!(error instanceof SyntaxError)) throw error;
}

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      try {
        return { text: run.interrupt<string>("name?") };
      } catch (error) {
        passOn(error);
        return { text: "" };
      }
    },
  },
  edges: { work: END },
});
