// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      const byId = new Map<string, { done: boolean }>();
      for (const t of s.tasks) byId.set(t.id, t);
      byId.forEach((t) => {
        t.done = true;
      });
    },
  },
  edges: { work: END },
});
