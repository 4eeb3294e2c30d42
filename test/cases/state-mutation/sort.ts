// expect: state-mutation
import { END, state, value } from "graphc";

const S = state({ list: value<string[]>([]) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ list: s.list.sort() }) },
  edges: { work: END },
});
