// expect: ok
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      return { tasks: [...new Set(s.tasks)].sort((a, b) => a.id.localeCompare(b.id)) };
    },
  },
  edges: { work: END },
});
