// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      const byId: Record<string, { done: boolean }> = {};
      for (const t of s.tasks) byId[t.id] = t;
      byId.a!.done = true;
    },
  },
  edges: { work: END },
});
