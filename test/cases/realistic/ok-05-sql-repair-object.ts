// expect: ok
// bounds: steps=8 generate=4
// `job.attempts` rises on each generation, and the other writer carries it over.
import { END, state, value } from "graphc";

type Job = { sql: string; attempts: number; error: string | null };
const S = state({
  ask: value<string>(),
  job: value<Job>({ sql: "", attempts: 0, error: null }),
  rows: value<unknown[]>([]),
}).context<{
  toSql: (ask: string, error: string | null) => Promise<string>;
  db: { query(sql: string): Promise<unknown[]> };
}>();

export default S.graph({
  input: ["ask"],
  start: "generate",
  nodes: {
    generate: async ({ ask, job }, { context }) => ({
      job: { ...job, sql: await context.toSql(ask, job.error), attempts: job.attempts + 1 },
    }),
    execute: async ({ job }, { context }) => {
      try {
        return { rows: await context.db.query(job.sql), job: { ...job, error: null } };
      } catch (e) {
        return { job: { ...job, error: String(e) } };
      }
    },
  },
  edges: {
    generate: "execute",
    execute: ({ job }) => (job.error !== null && job.attempts < 4 ? "generate" : END),
  },
});
