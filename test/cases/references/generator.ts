// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      function* all() {
        yield* s.tasks;
      }
      for (const t of all()) t.done = true;
    },
  },
  edges: { work: END },
});
