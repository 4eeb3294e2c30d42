// expect: state-mutation
import { END, reducer, state } from "graphc";

const S = state({
  meta: reducer((all: Record<string, number>, more: Record<string, number>) => Object.assign(all, more), {}),
});

export default S.graph({
  start: "work",
  nodes: { work: () => ({ meta: { a: 1 } }) },
  edges: { work: END },
});
