// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

let next: "a" | "b" = "a";
export function prefer(name: "a" | "b") {
  next = name;
}

export default S.graph({
  start: () => next,
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
