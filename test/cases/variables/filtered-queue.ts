// expect: unbounded-loop
// says: only some
import { END, state, value } from "graphc";

export default state({ queue: value(["a", "b", "c"]) }).graph({
  input: [],
  start: "work",
  nodes: { work: (s) => ({ queue: s.queue.filter((one) => one !== "a") }) },
  edges: { work: (s) => (s.queue.length > 0 ? "work" : END) },
});
