// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

declare function traced<T>(fn: T): T;

export default S.graph({
  start: traced((s: { n: number }) => (s.n > Math.random() ? ("a" as const) : ("b" as const))),
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
