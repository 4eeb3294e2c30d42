// expect: unbounded-loop
// The old job is spread after the new count, so `attempts` never rises.
import { END, state, value } from "graphc";

type Job = { attempts?: number; sql: string };
const S = state({
  ask: value<string>(),
  job: value<Job>({ attempts: 0, sql: "" }),
  valid: value(false),
}).context<{
  toSql: (ask: string) => Promise<string>;
  explain: (sql: string) => Promise<boolean>;
}>();

export default S.graph({
  input: ["ask"],
  start: "generate",
  nodes: {
    generate: async ({ ask, job }, r) => ({
      job: { attempts: (job.attempts ?? 0) + 1, ...job, sql: await r.context.toSql(ask) },
    }),
    validate: async ({ job }, r) => ({ valid: await r.context.explain(job.sql) }),
  },
  edges: {
    generate: "validate",
    validate: (s) => (s.valid || (s.job.attempts ?? 0) >= 3 ? END : "generate"),
  },
});
