// expect: ok
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      const groups: Record<string, typeof s.tasks> = {};
      for (const t of s.tasks) (groups[t.id] ??= []).push(t);
      return { tasks: Object.values(groups).flat() };
    },
  },
  edges: { work: END },
});
