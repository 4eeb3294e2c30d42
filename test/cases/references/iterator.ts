// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      s.tasks.values().next().value!.done = true;
    },
  },
  edges: { work: END },
});
