// expect: update-type
import { END, reducer, state } from "graphc";

const S = state({ tags: reducer((all: string[], tag: string) => [...all, tag], []) });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ tags: ["a"] }) },
  edges: { work: END },
});
