// expect: ok
// bounds: steps=4 sample=3
// `remaining` is reset to three on every run and falls by one until it is exactly zero.
import { END, state, value } from "graphc";

const S = state({
  question: value<string>(),
  remaining: value(0),
  votes: value<Record<string, number>>({}),
}).context<{
  solve: (q: string) => Promise<"A" | "B" | "C">;
}>();

export default S.graph({
  input: ["question"],
  start: "reset",
  nodes: {
    reset: () => ({ remaining: 3, votes: {} }),
    sample: async ({ question, remaining, votes }, { context }) => {
      const answer = await context.solve(question);
      const tally = { ...votes };
      tally[answer] = (tally[answer] ?? 0) + 1;
      return { votes: tally, remaining: remaining - 1 };
    },
  },
  edges: { reset: "sample", sample: (s) => (s.remaining !== 0 ? "sample" : END) },
});
