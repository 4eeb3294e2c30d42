// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

export default state({ queue: value(["a", "b", "c"]) }).graph({
  input: [],
  start: "work",
  nodes: { work: (s) => ({ queue: s.queue.slice(1) }) },
  edges: { work: (s) => (s.queue[0] === undefined ? END : "work") },
});
