// expect: ok
// bounds: steps=6 attempt=5
// Triage sets `allowed` to 2 or 5 and resets `used`, which then rises to it.
import { END, state, value } from "graphc";

const S = state({
  ticket: value<string>(),
  tier: value<"free" | "pro">("free"),
  allowed: value(0),
  used: value(0),
  solved: value(false),
}).context<{
  tryFix: (ticket: string) => Promise<boolean>;
}>();

export default S.graph({
  input: ["ticket", "tier"],
  start: "triage",
  nodes: {
    triage: (s) => ({ allowed: s.tier === "pro" ? 5 : 2, used: 0, solved: false }),
    attempt: async (s, { context }) => ({
      solved: await context.tryFix(s.ticket),
      used: s.used + 1,
    }),
  },
  edges: {
    triage: "attempt",
    attempt: (s) => (s.solved || s.used >= s.allowed ? END : "attempt"),
  },
});
