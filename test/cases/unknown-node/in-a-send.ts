// expect: unknown-node
import { END, send, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: () => [send("wrok", 1)],
  nodes: { work: { each: (n: number) => ({ n }), limit: 3 } },
  edges: { work: END },
});
