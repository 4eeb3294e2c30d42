// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      const [t] = [...s.tasks].splice(0, 1);
      t!.done = true;
    },
  },
  edges: { work: END },
});
