// expect: state-mutation
// The list is copied but its tasks are not, so marking one done changes the state.
import { END, state, sum, value } from "graphc";

type Task = { title: string; done: boolean };
const S = state({ tasks: value<Task[]>(), laps: sum() }).context<{
  perform: (title: string) => Promise<void>;
}>();

export default S.graph({
  input: ["tasks"],
  start: "work",
  nodes: {
    work: async (s, { context }) => {
      const tasks = [...s.tasks];
      const open = tasks.find((t) => !t.done);
      if (open) {
        await context.perform(open.title);
        open.done = true;
      }
      return { tasks, laps: 1 };
    },
  },
  edges: { work: (s) => (s.laps >= 10 || s.tasks.every((t) => t.done) ? END : "work") },
});
