// expect: write-conflict error
// Both answers of the router lead to the fork.
import { END, state, value } from "graphc";

const S = state({ best: value("") }).context<{ decide: () => boolean }>();

export default S.graph({
  start: (_, run) => (run.context.decide() ? "fork" : "detour"),
  nodes: { detour: () => {}, fork: () => {}, a: () => ({ best: "a" }), b: () => ({ best: "b" }) },
  edges: { detour: "fork", fork: ["a", "b"], a: END, b: END },
});
