// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

declare function fill(choice: { next: "a" | "b" }): void;

export default S.graph({
  start: () => {
    const choice: { next: "a" | "b" } = { next: "a" };
    fill(choice);
    return choice.next;
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
