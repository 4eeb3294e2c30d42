// expect: ok
import { END, reducer, state } from "graphc";

const S = state({ tags: reducer((a: string[], b: string[]) => [...new Set([...a, ...b])], []) });

export default S.graph({
  start: "work",
  nodes: { work: (s) => ({ tags: [...s.tags, "a"] }) },
  edges: { work: END },
});
