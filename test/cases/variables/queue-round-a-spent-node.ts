// expect: data-bound warning
// Once "first" is spent, the loop goes round by its `else` for as long as the list lasts.
import { END, state, value } from "graphc";

export default state({ queue: value<string[]>([]) }).graph({
  input: ["queue"],
  start: "first",
  nodes: {
    first: { run: () => {}, limit: { max: 1, else: "take" } },
    take: (s) => ({ queue: s.queue.slice(1) }),
  },
  edges: { first: "take", take: (s) => (s.queue.length > 0 ? "first" : END) },
});
