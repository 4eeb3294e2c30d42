// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

const choice: { next: "a" | "b" } = { next: "a" };
export function prefer(next: "a" | "b") {
  choice.next = next;
}

export default S.graph({
  start: () => choice.next,
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
