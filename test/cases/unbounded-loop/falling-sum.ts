// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ left: sum(3) });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ left: -1 }) },
  edges: { work: ({ left }) => (left > 0 ? "work" : END) },
});
