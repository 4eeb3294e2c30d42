// What a page of findThreads costs as the threads grow.
import path from "node:path";
import type { Checkpointer, Metadata, ThreadQuery } from "graphc";
import { postgresCheckpointer } from "graphc/postgres";
import { sqliteCheckpointer } from "graphc/sqlite";
import pg from "pg";
// The helper below adds to this module's types.
import type * as _ from "vitest";
import { labelsOf } from "../dist/runtime/threads/summary.js";
import { startPostgres } from "../test/support/postgres.js";
import loop from "./generated/loop.js";
import { figure, inFolder } from "./measure.js";
import { raceHere, type Variant } from "./race.js";
import { goal, table } from "./tables.js";

const [FEW, MANY] = [1000, 100_000];
const PAGE = 20;
const AT_ONCE = 200;

/** A search reads the index alone, so the bulk of the threads get no checkpoint, which would take minutes. */
async function index({ "~parts": parts }: Checkpointer, thread: string, metadata: Metadata): Promise<unknown> {
  const labels = await labelsOf(parts.logOf(thread), metadata);
  return parts.storage.index!.create({ thread, graph: "loop", owner: undefined, created: Date.now() * 1000, labels });
}

/** The same 40 threads are paused in either database, and they are among its oldest. */
async function fill(checkpointer: Checkpointer, count: number): Promise<void> {
  const make = (n: number): Promise<unknown> => {
    const options = { checkpointer, thread: `thread ${n}`, metadata: { team: "all", user: n % (count / 25) } };
    return n < 40
      ? loop.invoke({}, { ...options, pauseBefore: ["step"] })
      : index(checkpointer, options.thread, options.metadata);
  };
  for (let from = 0; from < count; from += AT_ONCE)
    await Promise.all(Array.from({ length: AT_ONCE }, (_, at) => make(from + at)));
}

async function middleOf(checkpointer: Checkpointer, count: number): Promise<string | undefined> {
  let after: string | undefined;
  for (let seen = 0; seen < count / 2; seen += 500)
    ({ next: after } = await checkpointer.findThreads({ after, limit: 500 }));
  return after;
}

const QUERIES: Record<string, (middle: string | undefined) => ThreadQuery> = {
  "the newest": () => ({}),
  "from the middle": (after) => ({ after }),
  "by one key of metadata": () => ({ metadata: { user: 7 } }),
  "by graph, status and metadata": () => ({ graph: "loop", status: "paused", metadata: { team: "all" } }),
};

/** A row for each query. */
async function compare(database: string, few: Checkpointer, many: Checkpointer): Promise<string[][]> {
  const middles = [await middleOf(few, FEW), await middleOf(many, MANY)];
  const variants = Object.entries(QUERIES).flatMap(([name, query]) =>
    [few, many].map((checkpointer, at): Variant => ({
      name,
      units: 1,
      run: async () => (await checkpointer.findThreads(query(middles[at]))).threads.length,
      expected: PAGE,
    })),
  );
  const times = await raceHere(variants, 5);
  return Object.keys(QUERIES).map((name, at) => {
    const [small, large] = [times[2 * at]! / 1000, times[2 * at + 1]! / 1000];
    return [
      `${database}, ${name}`,
      figure(small, "ms"),
      figure(large, "ms"),
      goal({ what: "ratio", value: large / small, atMost: 2 }),
    ];
  });
}

async function on(
  name: string,
  open: (name: string) => Promise<Checkpointer>,
  settle?: () => Promise<unknown>,
): Promise<string[][]> {
  const [few, many] = [await open("few"), await open("many")];
  try {
    await fill(few, FEW);
    await fill(many, MANY);
    await settle?.();
    return await compare(name, few, many);
  } finally {
    await Promise.all([few.close(), many.close()]);
  }
}

async function onPostgres(): Promise<string[][]> {
  const postgres = await startPostgres();
  if (!postgres) {
    console.warn("Skipping PostgreSQL: its programs initdb and pg_ctl were not found.");
    return [];
  }
  const pool = new pg.Pool({ connectionString: `${postgres.url}/postgres` });
  try {
    // Autovacuum would do this within a minute.
    const analyze = (): Promise<unknown> => pool.query("ANALYZE");
    return await on("PostgreSQL", (schema) => postgresCheckpointer(pool, { schema }), analyze);
  } finally {
    await pool.end();
    postgres.stop();
  }
}

export async function finding(): Promise<void> {
  await table("finding", [
    ["A page of 20 from `findThreads`", "Of 1,000 threads", "Of 100,000", "Target"],
    ...(await inFolder((folder) => on("SQLite", (name) => sqliteCheckpointer(path.join(folder, name))))),
    ...(await onPostgres()),
  ]);
}
