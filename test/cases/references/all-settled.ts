// expect: state-mutation
import { END, state, value } from "graphc";

export default state({ tasks: value([{ id: "a", done: false }]) }).graph({
  input: [],
  start: "work",
  nodes: {
    work: async (s) => {
      for (const one of await Promise.allSettled(s.tasks.map(async (t) => t)))
        if (one.status === "fulfilled") one.value.done = true;
    },
  },
  edges: { work: END },
});
