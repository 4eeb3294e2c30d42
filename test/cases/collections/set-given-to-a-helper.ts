// expect: ok
// The helper cannot change it.
import { END, state, value } from "graphc";

const DONE = new Set(["sent", "failed"]);
const isIn = (set: ReadonlySet<string>, key: string): boolean => set.has(key);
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
  edges: { step: (s) => (isIn(DONE, s.status) ? END : "step") },
});
