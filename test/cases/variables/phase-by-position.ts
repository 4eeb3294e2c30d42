// expect: ok
// bounds: work=3
// The next phase is found by the position of this one.
import { END, state, value } from "graphc";
const ORDER = ["a", "b", "c", "done"] as const;
const S = state({ p: value<(typeof ORDER)[number]>("a") });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => ({ p: ORDER[ORDER.indexOf(s.p) + 1] ?? "done" }),
  },
  edges: { work: (s) => (s.p !== "done" ? "work" : END) },
});
