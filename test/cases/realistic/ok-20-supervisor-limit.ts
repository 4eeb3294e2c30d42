// expect: ok
// bounds: supervisor=6
// Every lap passes the supervisor, which has a limit of six.
import { append, END, state, value } from "graphc";

type Choice = "researcher" | "coder" | "FINISH";
const S = state({
  task: value<string>(),
  next: value<Choice>(),
  notes: append<string>(),
  result: value(""),
}).context<{
  choose: (task: string, notes: readonly string[]) => Promise<Choice>;
  work: (role: string, task: string) => Promise<string>;
}>();
const worker = (role: string) => S.node(async (s, run) => ({ notes: [await run.context.work(role, s.task)] }));

export default S.graph({
  input: ["task"],
  start: "supervisor",
  nodes: {
    supervisor: {
      run: async (s, run) => ({ next: await run.context.choose(s.task, s.notes) }),
      limit: { max: 6, else: "wrapUp" },
    },
    researcher: worker("researcher"),
    coder: worker("coder"),
    wrapUp: (s) => ({ result: s.notes.at(-1) ?? "" }),
  },
  edges: {
    supervisor: {
      route: (s) => s.next,
      to: { researcher: "researcher", coder: "coder", FINISH: "wrapUp" },
    },
    researcher: "supervisor",
    coder: "supervisor",
    wrapUp: END,
  },
});
