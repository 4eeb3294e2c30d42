// expect: ok
import { END, state, sum } from "graphc";

const S = state({ n: sum() }).context<{ ok: () => boolean; pick: () => "a" | "b" }>();

export default S.graph({
  start: async (_s, run) => (run.context.ok() ? run.context.pick() : Promise.reject(new Error("no"))),
  nodes: { a: () => {}, b: () => {} },
  edges: { a: END, b: END },
});
