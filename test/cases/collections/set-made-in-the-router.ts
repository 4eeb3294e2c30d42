// expect: ok
// The set has no name to be changed by.
import { END, state, value } from "graphc";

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
  edges: { step: (s) => (new Set(["sent", "failed"]).has(s.status) ? END : "step") },
});
