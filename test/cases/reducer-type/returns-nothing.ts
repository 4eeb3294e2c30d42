// expect: reducer-type
import { END, reducer, state } from "graphc";

const S = state({
  n: reducer((a: number, b: number) => {
    console.log(a + b);
  }, 0),
});

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: END },
});
