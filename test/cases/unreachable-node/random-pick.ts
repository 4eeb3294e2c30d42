// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const NAMES = ["a", "b"] as const;

export default S.graph({
  start: () => NAMES[Math.floor(Math.random() * NAMES.length)]!,
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
