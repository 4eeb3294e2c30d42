// expect: ok
// Both run, and the flag lets only one write.
import { END, state, value } from "graphc";

const S = state({ best: value(""), fast: value(false) });

export default S.graph({
  start: ["a", "b"],
  nodes: { a: (s) => (s.fast ? { best: "a" } : {}), b: (s) => (s.fast ? {} : { best: "b" }) },
  edges: { a: END, b: END },
});
