// expect: write-conflict warning
// The writers share a step only if `wait` goes round exactly once.
import { END, state, value } from "graphc";

const S = state({ best: value("") }).context<{ decide: () => boolean }>();

export default S.graph({
  start: ["wait", "x"],
  nodes: {
    wait: { run: () => {}, limit: 3 },
    x: () => {},
    y: () => {},
    a: () => ({ best: "a" }),
    b: () => ({ best: "b" }),
  },
  edges: { wait: (_, run) => (run.context.decide() ? "wait" : "a"), x: "y", y: "b", a: END, b: END },
});
