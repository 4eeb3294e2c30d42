// expect: ok
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      const groups = new Map<string, typeof s.tasks>();
      for (const t of s.tasks) {
        const group = groups.get(t.id) ?? [];
        group.push(t);
        groups.set(t.id, group);
      }
      return { tasks: [...groups.values()].flat() };
    },
  },
  edges: { work: END },
});
