// expect: ok
// Each way back raises its own counter, and neither counter is reset.
import { END, state, sum, value, type StateOf } from "graphc";

const LIMITS = Object.freeze({ lint: 2, test: 3 });
const S = state({
  task: value<string>(),
  code: value(""),
  result: value<"lint" | "test" | "pass">("pass"),
  lintFixes: sum(),
  testFixes: sum(),
}).context<{
  llm: (p: string) => Promise<string>;
  ci: (code: string) => Promise<"lint" | "test" | "pass">;
}>();

function afterCi(s: StateOf<typeof S>) {
  if (s.result === "lint" && s.lintFixes < LIMITS.lint) return "fixLint";
  if (s.result === "test" && s.testFixes < LIMITS.test) return "fixTests";
  return END;
}

export default S.graph({
  input: ["task"],
  start: "code",
  nodes: {
    code: async (s, r) => ({ code: await r.context.llm(s.task) }),
    ci: async (s, r) => ({ result: await r.context.ci(s.code) }),
    fixLint: async (s, r) => ({ code: await r.context.llm(`Lint: ${s.code}`), lintFixes: 1 }),
    fixTests: async (s, r) => ({ code: await r.context.llm(`Tests: ${s.code}`), testFixes: 1 }),
  },
  edges: { code: "ci", ci: afterCi, fixLint: "ci", fixTests: "ci" },
});
