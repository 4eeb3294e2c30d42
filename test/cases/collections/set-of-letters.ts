// expect: unbounded-loop
// A set that is made of a text is not empty.
import { END, state, value } from "graphc";

const LETTERS = new Set("ab");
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
  edges: { step: () => (!LETTERS.has("a") ? END : "step") },
});
