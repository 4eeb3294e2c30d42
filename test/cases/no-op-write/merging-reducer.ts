// expect: no-op-write warning
import { END, reducer, state } from "graphc";

const S = state({ meta: reducer((a: Record<string, string>, b: Record<string, string>) => ({ ...a, ...b }), {}) });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ meta: {} }) },
  edges: { work: END },
});
