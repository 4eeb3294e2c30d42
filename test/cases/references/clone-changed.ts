// expect: ok
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      const copy = structuredClone(s);
      copy.tasks[0]!.done = true;
      return { tasks: copy.tasks };
    },
  },
  edges: { work: END },
});
