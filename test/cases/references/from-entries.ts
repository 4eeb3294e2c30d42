// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      const byId = Object.fromEntries(s.tasks.map((t) => [t.id, t]));
      byId.a!.done = true;
    },
  },
  edges: { work: END },
});
