// expect: data-bound
// Each lap drops the first fifty rows from a list of unknown length.
import { END, state, sum, value } from "graphc";

type Row = { id: string; email: string };
const BATCH = 50;
const S = state({ pending: value<Row[]>(), loaded: sum() }).context<{
  insert: (rows: Row[]) => Promise<void>;
}>();

export default S.graph({
  input: ["pending"],
  output: ["loaded"],
  start: "load",
  nodes: {
    load: {
      retry: { attempts: 3 },
      run: async ({ pending }, { context }) => {
        const batch = pending.slice(0, BATCH).map((row) => ({ ...row }));
        for (const row of batch) row.email = row.email.trim().toLowerCase();
        await context.insert(batch);
        return { pending: pending.slice(BATCH), loaded: batch.length };
      },
    },
  },
  edges: { load: ({ pending }) => (pending.length === 0 ? END : "load") },
});
