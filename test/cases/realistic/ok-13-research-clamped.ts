// expect: ok
// bounds: steps=7 dig=6
// The caller's depth is clamped to six, and `level` rises on each lap.
import { append, END, state, sum, value } from "graphc";

const S = state({
  query: value<string>(),
  depth: value(2),
  level: sum(),
  findings: append<string>(),
  report: value(""),
}).context<{
  dig: (query: string, level: number) => Promise<string[]>;
}>();

export default S.graph({
  input: ["query", "depth"],
  start: "dig",
  nodes: {
    dig: async (s, { context }) => ({ findings: await context.dig(s.query, s.level), level: 1 }),
    report: (s) => ({ report: [...new Set(s.findings)].sort().join("\n") }),
  },
  edges: {
    dig: (s) => {
      const ceiling = Math.min(s.depth, 6);
      return s.level < ceiling ? "dig" : "report";
    },
    report: END,
  },
});
