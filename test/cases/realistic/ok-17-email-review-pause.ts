// expect: ok
// Every lap pauses for a person, and the draft shown was saved by the step before.
import { END, state, value } from "graphc";
import { z } from "zod";

const Review = z.object({ approved: z.boolean(), comment: z.string() });
const S = state({
  brief: value<string>(),
  draft: value(""),
  comment: value(""),
  approved: value(false),
}).context<{
  write: (brief: string, comment: string) => Promise<string>;
  mail: (body: string) => Promise<void>;
}>();

export default S.graph({
  input: ["brief"],
  start: "draft",
  nodes: {
    draft: async (s, run) => ({ draft: await run.context.write(s.brief, s.comment) }),
    review: (s, run) => {
      const { approved, comment } = run.interrupt({ draft: s.draft }, Review);
      return { approved, comment };
    },
    deliver: async (s, run) => {
      await run.once("mail", () => run.context.mail(s.draft));
    },
  },
  edges: { draft: "review", review: (s) => (s.approved ? "deliver" : "draft"), deliver: END },
});
