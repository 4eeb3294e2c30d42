// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      for (const [, t] of new Map(s.tasks.map((t) => [t.id, t]))) t.done = true;
    },
  },
  edges: { work: END },
});
