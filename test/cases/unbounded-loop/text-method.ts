// expect: unbounded-loop
// says: what "write" writes to "draft" is known only at run time
import { END, state, value } from "graphc";

const S = state({ draft: value("") }).context<{ improve: (draft: string) => string }>();

export default S.graph({
  start: "write",
  nodes: { write: (s, { context }) => ({ draft: context.improve(s.draft) }) },
  edges: { write: (s) => (s.draft.endsWith("DONE") ? END : "write") },
});
