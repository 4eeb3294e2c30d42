// expect: ok
// bounds: steps=5 think=4
// The model picks an effort, a table turns it into a ceiling of at most four, and the list of thoughts grows to it.
import { END, state, value } from "graphc";

const LAPS = { low: 1, medium: 2, high: 4 } as const;
const S = state({
  puzzle: value<string>(),
  effort: value<keyof typeof LAPS>("low"),
  thoughts: value<string[]>([]),
}).context<{
  rate: (puzzle: string) => Promise<"low" | "medium" | "high">;
  think: (prompt: string) => Promise<string>;
}>();

export default S.graph({
  input: ["puzzle"],
  start: "rate",
  nodes: {
    rate: async (s, { context }) => ({ effort: await context.rate(s.puzzle), thoughts: [] }),
    think: async (s, { context }) => {
      const thought = await context.think([s.puzzle, ...s.thoughts].join("\n"));
      return { thoughts: [...s.thoughts, thought] };
    },
  },
  edges: { rate: "think", think: (s) => (s.thoughts.length >= LAPS[s.effort] ? END : "think") },
});
