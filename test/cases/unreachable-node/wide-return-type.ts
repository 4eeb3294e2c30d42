// expect: unreachable-node error
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: (): "a" | "b" => "a",
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
