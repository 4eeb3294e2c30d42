// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      for (const [i, t] of s.tasks.entries()) t.done = i > 0;
    },
  },
  edges: { work: END },
});
