// expect: unknown-node
import { END, goto, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: "a",
  nodes: { a: () => goto("bb"), b: () => goto(END) },
});
