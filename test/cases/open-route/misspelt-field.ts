// expect: type-error
import { END, state, value } from "graphc";

const S = state({ next: value<"a" | "b">("a") });

export default S.graph({
  start: (s) => s.nxet,
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
