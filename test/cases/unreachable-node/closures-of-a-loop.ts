// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ max: number }>();

export default S.graph({
  start: (_s, run) => {
    const picks: (() => "a" | "b")[] = [];
    for (let i = 0; i < 2; i++) picks.push(() => (i === 0 ? "a" : "b"));
    return picks[run.context.max]!();
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
