// expect: ok
// bounds: steps=4
import { END, goto, state, value } from "graphc";

export default state({ queue: value(["a", "b", "c"]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      const queue = [...s.queue];
      const next = queue.shift();
      return next ? goto("work", { queue }) : goto(END);
    },
  },
});
