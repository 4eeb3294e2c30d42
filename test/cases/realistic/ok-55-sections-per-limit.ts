// expect: ok
// The outer loop counts to four, and the inner one has a limit for each section.
import { append, END, state, sum, value } from "graphc";

const S = state({
  brief: value<string>(),
  section: sum(),
  text: value(""),
  passes: value(false),
  parts: append<string>(),
}).context<{
  write: (brief: string, n: number) => Promise<string>;
  grade: (text: string) => Promise<boolean>;
}>();

export default S.graph({
  input: ["brief"],
  start: "begin",
  nodes: {
    begin: () => ({ section: 1 }),
    write: {
      limit: { max: 2, per: "begin", else: "keep" },
      run: async (s, r) => ({ text: await r.context.write(s.brief, s.section) }),
    },
    grade: async (s, r) => ({ passes: await r.context.grade(s.text) }),
    keep: (s) => ({ parts: [s.text] }),
  },
  edges: {
    begin: "write",
    write: "grade",
    grade: (s) => (s.passes ? "keep" : "write"),
    keep: (s) => (s.section < 4 ? "begin" : END),
  },
});
