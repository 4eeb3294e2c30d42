// expect: unbounded-loop
// A draft that fails the guard skips the pause, so the loop can spin with no person in it.
import { END, state, value } from "graphc";

const S = state({
  brief: value<string>(),
  draft: value(""),
  safe: value(false),
  approved: value(false),
}).context<{
  write: (brief: string) => Promise<string>;
  guard: (text: string) => Promise<boolean>;
}>();

export default S.graph({
  input: ["brief"],
  start: "draft",
  nodes: {
    draft: async (s, run) => {
      const draft = await run.context.write(s.brief);
      return { draft, safe: await run.context.guard(draft) };
    },
    review: (s, run) => ({ approved: s.safe && run.interrupt<boolean>(`Send this?\n${s.draft}`) }),
  },
  edges: { draft: "review", review: (s) => (s.approved ? END : "draft") },
});
