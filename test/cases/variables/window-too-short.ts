// expect: unbounded-loop
import { END, state, value } from "graphc";

export default state({ queue: value(["a", "b", "c"]) }).graph({
  input: [],
  start: "work",
  nodes: { work: (s) => ({ queue: [...s.queue, "x"].slice(-4) }) },
  edges: { work: (s) => (s.queue.length < 5 ? "work" : END) },
});
