// expect: read-before-write
// `screen` can turn `risky` on after the route that would have written the report.
import { END, state, value } from "graphc";

const S = state({
  vendor: value<string>(),
  risky: value<boolean>(),
  report: value<string>(),
  memo: value(""),
}).context<{
  investigate: (v: string) => Promise<string>;
  sanctioned: (v: string) => Promise<boolean>;
}>();

export default S.graph({
  input: ["vendor", "risky"],
  output: ["memo"],
  start: (s) => (s.risky ? "investigate" : "screen"),
  nodes: {
    investigate: async (s, r) => ({ report: await r.context.investigate(s.vendor) }),
    screen: async (s, r) => ({ risky: s.risky || (await r.context.sanctioned(s.vendor)) }),
    memo: (s) => ({ memo: s.risky ? s.report.slice(0, 500) : "Cleared." }),
  },
  edges: { investigate: "screen", screen: "memo", memo: END },
});
