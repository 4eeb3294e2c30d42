// expect: ok
// bounds: steps=7 poll=5
// `pollsLeft` is set to five at the start and falls by one on each poll.
import { END, state, value } from "graphc";

const S = state({
  report: value<string>(),
  jobId: value<string>(),
  pollsLeft: value(0),
  url: value<string | null>(null),
  reply: value(""),
}).context<{
  submit: (name: string) => Promise<string>;
  check: (id: string) => Promise<string | null>;
}>();

export default S.graph({
  input: ["report"],
  start: "submit",
  nodes: {
    submit: async (s, { context }) => ({
      jobId: await context.submit(s.report),
      pollsLeft: 5,
      url: null,
    }),
    poll: async (s, { context }) => ({
      url: await context.check(s.jobId),
      pollsLeft: s.pollsLeft - 1,
    }),
    notify: (s) => ({ reply: s.url ?? `Job ${s.jobId} is still running.` }),
  },
  edges: {
    submit: "poll",
    poll: (s) => (!s.url && s.pollsLeft > 0 ? "poll" : "notify"),
    notify: END,
  },
});
