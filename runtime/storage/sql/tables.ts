// The tables that format 2 has added.

/** `name` is the type in which a database keeps names, and `bytes` that of sealed data. */
export function formatTwoTables(name: string, bytes: string): Record<string, string> {
  return {
    graphc_threads: `thread ${name} PRIMARY KEY, graph ${name}, status text, owner ${name}, created bigint NOT NULL,
      updated bigint NOT NULL, runs integer NOT NULL DEFAULT 0, ended integer NOT NULL DEFAULT 0, questions ${bytes}`,
    graphc_metadata: `thread ${name} NOT NULL, name ${name} NOT NULL, tag ${name} NOT NULL, updated bigint NOT NULL,
      data ${bytes} NOT NULL, PRIMARY KEY (thread, name)`,
    graphc_runs: `id ${name} PRIMARY KEY, thread ${name} NOT NULL, place integer NOT NULL, graph ${name} NOT NULL,
      host ${name} NOT NULL, status text NOT NULL DEFAULT 'queued', stop text, starts integer NOT NULL DEFAULT 0,
      crashes integer NOT NULL DEFAULT 0, seq bigint, batches integer NOT NULL DEFAULT 0, created bigint NOT NULL,
      updated bigint NOT NULL, ended bigint, expires bigint, details ${bytes} NOT NULL, outcome ${bytes}, request ${bytes},
      UNIQUE (thread, place)`,
    graphc_run_events: `run ${name} NOT NULL, seq integer NOT NULL, data ${bytes} NOT NULL, PRIMARY KEY (run, seq)`,
  };
}

/** An index's name does not start with `graphc_`, since it takes no schema. */
const INDEXES = {
  by_time: "graphc_threads (updated, thread)",
  by_status: "graphc_threads (status, updated, thread)",
  by_graph: "graphc_threads (graph, updated, thread)",
  by_owner: "graphc_threads (owner, updated, thread) WHERE owner IS NOT NULL",
  unread: "graphc_threads (thread) WHERE status IS NULL",
  by_tag: "graphc_metadata (tag, updated, thread)",
  unfinished: "graphc_runs (thread, place) WHERE ended IS NULL",
  expiring: "graphc_runs (expires) WHERE expires IS NOT NULL",
};

/** What follows the making of those tables, in the same transaction. Each statement can be run again. */
export const UPGRADE = [
  ...Object.entries(INDEXES).map(([name, on]) => `CREATE INDEX IF NOT EXISTS ${name}_in_graphc ON ${on}`),
  `INSERT INTO graphc_threads (thread, created, updated) SELECT DISTINCT thread, 0, 0 FROM graphc_checkpoints WHERE true
    ON CONFLICT DO NOTHING`,
  "UPDATE graphc_format SET version = 2 WHERE version < 2",
];
