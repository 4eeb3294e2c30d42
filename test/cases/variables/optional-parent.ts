// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

export default state({ retry: value<{ count: number } | undefined>() }).graph({
  input: [],
  start: "work",
  nodes: { work: (s) => ({ retry: { count: (s.retry?.count ?? 0) + 1 } }) },
  edges: { work: (s) => ((s.retry?.count ?? 0) < 3 ? "work" : END) },
});
