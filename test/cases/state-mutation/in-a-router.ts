// expect: state-mutation
import { END, state, value } from "graphc";

const S = state({ queue: value<string[]>([]) });

export default S.graph({
  start: (s) => (s.queue.shift() ? "a" : "b"),
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
