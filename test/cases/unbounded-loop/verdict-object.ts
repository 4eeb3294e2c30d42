// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const judge = ({ n }: { n: number }) => ({ stop: n >= 3, reason: `after ${n}` });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: (s) => (judge(s).stop ? END : "work") },
});
