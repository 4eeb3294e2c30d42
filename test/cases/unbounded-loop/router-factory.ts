// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const upTo =
  <const T extends string>(max: number, again: T) =>
  (s: { n: number }) =>
    s.n < max ? again : END;

export default S.graph({
  start: "work",
  nodes: { work: () => ({ n: 1 }) },
  edges: { work: upTo(3, "work") },
});
