// expect: read-before-write warning
// The router finds it unset only if the node chose not to write.
import { END, goto, state, value } from "graphc";

const S = state({ draft: value<string>() }).context<{ decide: () => boolean }>();

export default S.graph({
  start: "write",
  nodes: { write: (_, run) => (run.context.decide() ? { draft: "text" } : goto("check")), check: () => {} },
  edges: { write: "check", check: (s) => (s.draft.includes("ok") ? END : []) },
});
