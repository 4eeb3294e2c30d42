// expect: unbounded-loop
// Each fixer resets the other's counter, so alternating failures never end.
import { END, state, value } from "graphc";

const S = state({
  code: value<string>(),
  result: value<"lint" | "test" | "pass">("pass"),
  lintFixes: value(0),
  testFixes: value(0),
}).context<{
  llm: (p: string) => Promise<string>;
  ci: (code: string) => Promise<"lint" | "test" | "pass">;
}>();

export default S.graph({
  input: ["code"],
  start: "ci",
  nodes: {
    ci: async (s, r) => ({ result: await r.context.ci(s.code) }),
    fixLint: async (s, r) => ({
      code: await r.context.llm(s.code),
      lintFixes: s.lintFixes + 1,
      testFixes: 0,
    }),
    fixTests: async (s, r) => ({
      code: await r.context.llm(s.code),
      testFixes: s.testFixes + 1,
      lintFixes: 0,
    }),
  },
  edges: {
    ci: (s) =>
      s.result === "lint" && s.lintFixes < 2 ? "fixLint" : s.result === "test" && s.testFixes < 3 ? "fixTests" : END,
    fixLint: "ci",
    fixTests: "ci",
  },
});
