// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: (s) => {
      const byId = s.tasks.reduce<Record<string, { done: boolean }>>((all, t) => ({ ...all, [t.id]: t }), {});
      for (const t of Object.values(byId)) t.done = true;
    },
  },
  edges: { work: END },
});
