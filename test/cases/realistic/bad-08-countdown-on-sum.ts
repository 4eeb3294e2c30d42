// expect: state-echo, unbounded-loop
// `left` is a sum, so writing `left - 1` adds to it and it never falls.
import { END, state, sum, value } from "graphc";

const S = state({
  jobId: value<string>(),
  left: sum(5),
  ready: value(false),
  reply: value(""),
}).context<{
  check: (id: string) => Promise<boolean>;
}>();

export default S.graph({
  input: ["jobId"],
  start: "poll",
  nodes: {
    poll: async (s, { context }) => ({ ready: await context.check(s.jobId), left: s.left - 1 }),
    notify: (s) => ({ reply: s.ready ? "Your export is ready." : "Still running." }),
  },
  edges: {
    poll: (s) => (!s.ready && s.left > 0 ? "poll" : "notify"),
    notify: END,
  },
});
