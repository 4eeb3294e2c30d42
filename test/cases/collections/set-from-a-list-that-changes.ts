// expect: unbounded-loop
// The list is cut before the set is made.
import { END, state, value } from "graphc";

const LAST = ["sent", "failed"];
LAST.pop();
const DONE = new Set(LAST);
const S = state({ status: value<"new" | "drafted" | "sent" | "failed">("new") }).context<{
  check(): boolean;
  edit(set: Set<string>): void;
}>();

export default S.graph({
  input: [],
  start: "step",
  nodes: {
    step: (s, run) => {
      if (s.status === "new") return { status: "drafted" as const };
      return { status: run.context.check() ? ("sent" as const) : ("failed" as const) };
    },
  },
  edges: { step: (s) => (DONE.has(s.status) ? END : "step") },
});
