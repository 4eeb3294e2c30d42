// expect: ok
// bounds: steps=2
import { END, state, sum, type UpdateOf } from "graphc";

const S = state({ n: sum() });

const first = { a: () => ({ n: 1 }) } satisfies Record<string, () => UpdateOf<typeof S>>;
const careful = { retry: { attempts: 2 }, timeout: 5 * 1000 };
const edges = { a: "b" } as const;

export default S.graph({
  start: "a",
  nodes: { ...first, b: { ...careful, run: () => ({ n: 1 }) } },
  edges: { ...edges, b: END },
});
