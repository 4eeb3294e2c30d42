// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      Map.groupBy(s.tasks, (t) => t.id).get("a")![0]!.done = true;
    },
  },
  edges: { work: END },
});
