// expect: ok
// Both the called graph and its caller count their own laps.
import { END, state, sum, value } from "graphc";

type Ctx = {
  verify: (claim: string) => Promise<boolean>;
  rewrite: (claim: string) => Promise<string>;
};
const checker = state({ claim: value<string>(), holds: value(false), looks: sum() })
  .context<Ctx>()
  .graph({
    input: ["claim"],
    output: ["holds"],
    start: "look",
    nodes: { look: async (s, r) => ({ holds: await r.context.verify(s.claim), looks: 1 }) },
    edges: { look: (s) => (s.holds || s.looks >= 2 ? END : "look") },
  });
const S = state({
  statement: value<string>(),
  verified: value(false),
  edits: sum(),
}).context<Ctx>();

export default S.graph({
  input: ["statement"],
  start: "check",
  nodes: {
    check: async (s, run) => {
      const { holds } = await run.call(checker, { claim: s.statement });
      return { verified: holds };
    },
    soften: async (s, run) => ({ statement: await run.context.rewrite(s.statement), edits: 1 }),
  },
  edges: { check: (s) => (s.verified || s.edits >= 3 ? END : "soften"), soften: "check" },
});
