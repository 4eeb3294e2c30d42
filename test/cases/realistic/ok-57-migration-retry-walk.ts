// expect: data-bound
// The index walks the tables, and each table is tried at most twice before the index moves on.
import { append, END, state, value } from "graphc";

const S = state({
  tables: value<string[]>(),
  at: value(0),
  tries: value(0),
  copied: value(false),
  skipped: append<string>(),
}).context<{
  copy: (table: string) => Promise<boolean>;
}>();
const hasMore = S.router(({ at, tables }) => (at >= tables.length ? END : "copy"));

export default S.graph({
  input: ["tables"],
  start: "init",
  nodes: {
    init: () => ({ at: 0, tries: 0 }),
    copy: async (s, { context }) => ({
      copied: await context.copy(s.tables[s.at]),
      tries: s.tries + 1,
    }),
    advance: (s) => ({ at: s.at + 1, tries: 0, skipped: s.copied ? [] : [s.tables[s.at]] }),
  },
  edges: {
    init: hasMore,
    copy: (s) => (!s.copied && s.tries < 2 ? "copy" : "advance"),
    advance: hasMore,
  },
});
