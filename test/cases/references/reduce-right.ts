// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      s.tasks.reduceRight((a, b) => (a.done ? b : a)).done = true;
    },
  },
  edges: { work: END },
});
