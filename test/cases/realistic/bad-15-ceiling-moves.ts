// expect: unbounded-loop
// Each attempt that makes progress raises the ceiling as fast as the counter.
import { END, state, value } from "graphc";

const S = state({
  ticket: value<string>(),
  allowed: value(0),
  used: value(0),
  solved: value(false),
}).context<{
  tryFix: (ticket: string) => Promise<{ solved: boolean; progress: boolean }>;
}>();

export default S.graph({
  input: ["ticket"],
  start: "triage",
  nodes: {
    triage: () => ({ allowed: 3, used: 0 }),
    attempt: async (s, { context }) => {
      const { solved, progress } = await context.tryFix(s.ticket);
      return { solved, used: s.used + 1, ...(progress && { allowed: s.allowed + 1 }) };
    },
  },
  edges: { triage: "attempt", attempt: (s) => (s.solved || s.used >= s.allowed ? END : "attempt") },
});
