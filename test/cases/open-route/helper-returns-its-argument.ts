// expect: ok
import { END, state, value } from "graphc";

const S = state({ next: value<"a" | "b" | undefined>() });

function orElse<T>(given: T | undefined, fallback: T): T {
  return given ?? fallback;
}

export default S.graph({
  start: (s) => orElse(s.next, "b"),
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
