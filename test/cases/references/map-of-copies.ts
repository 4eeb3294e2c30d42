// expect: ok
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      const byId = new Map(s.tasks.map((t) => [t.id, { ...t }]));
      byId.get("a")!.done = true;
      return { tasks: [...byId.values()] };
    },
  },
  edges: { work: END },
});
