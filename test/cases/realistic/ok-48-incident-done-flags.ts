// expect: ok
// bounds: steps=7 lead=3
// Each specialist sets its own flag in a merge, and the lead calls only those that have not run.
import { append, END, goto, merge, state, value } from "graphc";

const S = state({
  alert: value<string>(),
  done: merge({ logs: false, metrics: false }),
  evidence: append<string>(),
  cause: value(""),
}).context<{
  inspect: (source: string, alert: string) => Promise<string>;
}>();

export default S.graph({
  input: ["alert"],
  start: "open",
  nodes: {
    open: () => ({ done: { logs: false, metrics: false } }),
    lead: ({ done }) => (!done.logs ? goto("logs") : !done.metrics ? goto("metrics") : goto("conclude")),
    logs: async (s, r) => ({
      evidence: [await r.context.inspect("logs", s.alert)],
      done: { logs: true },
    }),
    metrics: async (s, r) => ({
      evidence: [await r.context.inspect("metrics", s.alert)],
      done: { metrics: true },
    }),
    conclude: (s) => ({ cause: s.evidence.join("; ") }),
  },
  edges: { open: "lead", logs: "lead", metrics: "lead", conclude: END },
});
