// expect: ok
import { END, reducer, state } from "graphc";

const S = state({ n: reducer(last<number>, 0) });

function last<T>(_old: T, next: T): T {
  return next;
}

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: END },
});
