// expect: no-op-write warning
import { END, merge, state } from "graphc";

const S = state({ meta: merge<{ a: string }>() });

export default S.graph({
  start: "work",
  nodes: { work: () => ({ meta: {} }) },
  edges: { work: END },
});
