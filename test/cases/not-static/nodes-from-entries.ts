// expect: not-static
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "a",
  nodes: Object.fromEntries(process.argv.map((name) => [name, () => ({ n: 1 })])),
  edges: { a: END },
});
