// expect: ok
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      const byId = Object.fromEntries(s.tasks.map((t) => [t.id, t]));
      byId.a = { id: "a", done: true };
      byId.a.done = false;
      return { tasks: Object.values(byId) };
    },
  },
  edges: { work: END },
});
