// expect: type-error
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const twice = (n: number) => n * 2;

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: twice("1") }) },
  edges: { work: END },
});
