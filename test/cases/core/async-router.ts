// expect: ok
// bounds: steps=2 first=1 second=1
// TypeScript widens the lone literal that an async function returns.
import { END, state, sum } from "graphc";

const S = state({ n: sum() });

export default S.graph({
  start: async () => "first",
  nodes: { first: () => ({ n: 1 }), second: () => {} },
  edges: { first: S.router(async () => "second"), second: END },
});
