// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const child = (by: number) => S.graph({ start: "add", nodes: { add: () => ({ n: by }) }, edges: { add: END } });

export default S.graph({
  start: "work",
  nodes: { work: { graph: child(2) } },
  edges: { work: END },
});
