// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

const S = state({ n: value<number | undefined>() });

export default S.graph({
  start: "work",
  nodes: { work: ({ n = 0 }) => ({ n: n + 1 }) },
  edges: { work: ({ n = 0 }) => (n < 3 ? "work" : END) },
});
