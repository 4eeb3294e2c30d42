// expect: ok
import { END, state, value } from "graphc";

const S = state({ list: value<string[]>([]) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ list: s.list.slice().sort().reverse() }) },
  edges: { work: END },
});
