// expect: unstable-question
// The body is kept by run.once but the subject is not, and both are shown and then sent.
import { END, state, value, type RunOf } from "graphc";

const S = state({ brief: value<string>(), sent: value(false) }).context<{
  llm: (p: string) => Promise<string>;
  mail: (email: { subject: string; body: string }) => Promise<void>;
}>();
const approve = (run: RunOf<typeof S>, preview: object) => run.interrupt<boolean>({ kind: "approve", preview });

export default S.graph({
  input: ["brief"],
  start: "compose",
  nodes: {
    compose: async (s, run) => {
      const body = await run.once("body", () => run.context.llm(s.brief));
      const email = { body, subject: await run.context.llm(`A subject for: ${body}`) };
      if (!approve(run, email)) return { sent: false };
      await run.once("mail", () => run.context.mail(email));
      return { sent: true };
    },
  },
  edges: { compose: END },
});
