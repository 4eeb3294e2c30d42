// expect: ok
import { END, state, value } from "graphc";

const S = state({ seen: value(new Set<string>()) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ seen: new Set(s.seen).add("a") }) },
  edges: { work: END },
});
