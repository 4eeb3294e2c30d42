// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

declare function chunks(): AsyncIterable<string>;

export default S.graph({
  start: async () => {
    let next: "a" | "b" = "a";
    for await (const chunk of chunks()) if (chunk) next = "b";
    return next;
  },
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
