// expect: open-route
import { END, state, value } from "graphc";

const S = state({ next: value("a") });

export default S.graph({
  start: (s) => s.next,
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
