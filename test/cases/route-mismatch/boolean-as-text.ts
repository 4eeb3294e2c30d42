// expect: ok
import { END, state, value } from "graphc";

const S = state({ done: value(false) });

export default S.graph({
  start: { route: (s) => String(s.done), to: { true: "a", false: "b" } },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
