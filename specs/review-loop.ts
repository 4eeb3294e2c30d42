// A coder and a reviewer take turns, until the review says PASS or three rounds are done.
import { append, END, state, sum, value } from "graphc";

export interface Roles {
  coder: (task: string, reviews: readonly string[]) => Promise<string>;
  reviewer: (task: string, code: string) => Promise<string>;
}

const Review = state({
  task: value<string>(),
  code: value<string>(),
  reviews: append<string>(),
  iterations: sum(),
}).context<Roles>();

export default Review.graph({
  input: ["task"],
  start: "coder",
  nodes: {
    coder: async (s, { context }) => ({ code: await context.coder(s.task, s.reviews), iterations: 1 }),
    reviewer: async (s, { context }) => ({ reviews: [await context.reviewer(s.task, s.code)] }),
  },
  edges: {
    coder: "reviewer",
    reviewer: (s) => (s.iterations >= 3 || s.reviews.at(-1)?.includes("PASS") ? END : "coder"),
  },
});
