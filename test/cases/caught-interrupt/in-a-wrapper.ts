// expect: caught-interrupt warning
import { END, state, value, type RunOf, type UpdateOf } from "graphc";

const S = state({ text: value("") });

const safely = (fn: (run: RunOf<typeof S>) => UpdateOf<typeof S>) =>
  S.node((_s, run) => {
    try {
      return fn(run);
    } catch {
      return {};
    }
  });

export default S.graph({
  start: "work",
  nodes: { work: safely((run) => ({ text: run.interrupt<string>("name?") })) },
  edges: { work: END },
});
