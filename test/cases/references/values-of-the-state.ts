// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      for (const list of Object.values(s)) list.pop();
    },
  },
  edges: { work: END },
});
