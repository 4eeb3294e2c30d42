// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "work",
  nodes: { work: process.env.FAKE ? () => ({ n: 0 }) : () => ({ n: 1 }) },
  edges: { work: END },
});
