// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      [...new Map(s.tasks.map((t) => [t.id, t])).values()][0]!.done = true;
    },
  },
  edges: { work: END },
});
