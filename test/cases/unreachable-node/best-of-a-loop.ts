// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ list: () => string[] }>();

export default S.graph({
  start: (_s, run) => {
    let best: { to: "a" | "b" } = { to: "a" };
    for (const line of run.context.list()) if (line) best = { to: "b" };
    return best.to;
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
