// expect: ok
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      return { tasks: Object.groupBy(s.tasks, (t) => t.id).a?.sort() ?? [] };
    },
  },
  edges: { work: END },
});
