// expect: ok
import { END, overwrite, reducer, state } from "graphc";

const S = state({ tags: reducer((all: string[], tag: string) => [...all, tag], []) }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => ({ tags: run.context.ok() ? "a" : overwrite([]) }) },
  edges: { work: END },
});
