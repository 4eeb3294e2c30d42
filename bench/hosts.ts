// What a step costs on each host, with the servers on this machine and a node that does nothing.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Checkpointer } from "graphc";
import { postgresCheckpointer } from "graphc/postgres";
import { sqliteCheckpointer } from "graphc/sqlite";
// The helper below adds to this module's types.
import type * as _ from "vitest";
import { startPostgres } from "../test/support/postgres.js";
import { NOT_FOUND, QUICK, startTemporal } from "../test/temporal/server.js";
import loop from "./generated/loop.js";
import { figure } from "./measure.js";
import { raceHere, type Variant } from "./race.js";
import { STEPS } from "./specs/loop.js";
import { table } from "./tables.js";

/** Enough for the start and the end of a call to count for little. */
const TEMPORAL_STEPS = 50;
const expected = { count: STEPS };

type Endings = (() => unknown)[];

function onThreads(name: string, checkpointer: Checkpointer, endings: Endings): Variant {
  endings.push(() => checkpointer.close());
  return { name, units: STEPS, run: () => loop.invoke({}, { checkpointer, thread: crypto.randomUUID() }), expected };
}

async function onTemporal(checkpointer: Checkpointer, endings: Endings): Promise<Variant | undefined> {
  const server = await startTemporal([QUICK]);
  if (!server) return undefined;
  endings.push(server.stop);
  const { createClient, createWorker } = await import("graphc/temporal");
  const place = { checkpointer, connection: { address: server.address } };
  const worker = await createWorker({ ...place, graphs: [loop] });
  const running = worker.run();
  endings.push(() => (worker.shutdown(), running));
  const client = await createClient(place);
  endings.push(() => client.close());
  const run = (): unknown =>
    client.graph(loop).invoke({ count: STEPS - TEMPORAL_STEPS }, { thread: crypto.randomUUID() });
  return { name: "Temporal, with PostgreSQL", units: TEMPORAL_STEPS, run, expected };
}

async function variants(endings: Endings): Promise<Variant[]> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "graphc-bench-"));
  endings.push(() => fs.rmSync(folder, { recursive: true, force: true }));
  const all = [onThreads("a thread in SQLite", await sqliteCheckpointer(path.join(folder, "threads.db")), endings)];
  const postgres = await startPostgres();
  if (!postgres) {
    console.warn("Skipping PostgreSQL and Temporal: PostgreSQL's programs initdb and pg_ctl were not found.");
    return all;
  }
  endings.push(() => postgres.stop());
  const checkpointer = await postgresCheckpointer(`${postgres.url}/postgres`);
  all.push(onThreads("a thread in PostgreSQL", checkpointer, endings));
  const temporal = await onTemporal(checkpointer, endings);
  if (!temporal) console.warn(`Skipping Temporal: ${NOT_FOUND}.`);
  return temporal ? [...all, temporal] : all;
}

export async function hosts(): Promise<void> {
  const endings: Endings = [];
  try {
    const all = await variants(endings);
    const times = await raceHere(all, 3);
    await table("hosts", [["Host", "A step"], ...all.map(({ name }, at) => [name, figure(times[at]! / 1000, "ms")])]);
  } finally {
    for (const end of endings.reverse()) await end();
  }
}
