// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

export default state({ tries: value<Record<string, number>>({}) }).graph({
  input: [],
  start: "work",
  nodes: { work: (s) => ({ tries: { ...s.tries, search: (s.tries.search ?? 0) + 1 } }) },
  edges: { work: (s) => ((s.tries.search ?? 0) < 3 ? "work" : END) },
});
