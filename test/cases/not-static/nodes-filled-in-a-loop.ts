// expect: not-static
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const nodes: Record<string, () => void> = {};
for (const name of ["a"]) nodes[name] = () => {};

export default S.graph({
  start: "a",
  nodes,
  edges: { a: END },
});
