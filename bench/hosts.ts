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
import { race, type Contender, type Target } from "./measure.js";
import { STEPS } from "./specs/loop.js";

/** Enough for the start and the end of a call to count for little. */
const TEMPORAL_STEPS = 50;
const expected = { count: STEPS };

type Endings = (() => unknown)[];

function onThreads(name: string, checkpointer: Checkpointer, endings: Endings): Contender {
  endings.push(() => checkpointer.close());
  return { name, units: STEPS, run: () => loop.invoke({}, { checkpointer, thread: crypto.randomUUID() }), expected };
}

async function onTemporal(checkpointer: Checkpointer, endings: Endings): Promise<Contender | undefined> {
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
  return { name: "on Temporal", units: TEMPORAL_STEPS, run, expected };
}

async function contenders(endings: Endings): Promise<Contender[]> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "graphc-bench-"));
  endings.push(() => fs.rmSync(folder, { recursive: true, force: true }));
  const all = [
    { name: "in process", units: STEPS, run: () => loop.invoke({}), expected },
    onThreads("on SQLite", await sqliteCheckpointer(path.join(folder, "threads.db")), endings),
  ];
  const postgres = await startPostgres();
  if (!postgres) {
    console.warn("Skipping PostgreSQL and Temporal: PostgreSQL's programs initdb and pg_ctl were not found.");
    return all;
  }
  endings.push(() => postgres.stop());
  const checkpointer = await postgresCheckpointer(`${postgres.url}/postgres`);
  all.push(onThreads("on PostgreSQL", checkpointer, endings));
  const temporal = await onTemporal(checkpointer, endings);
  if (!temporal) console.warn(`Skipping Temporal: ${NOT_FOUND}.`);
  return temporal ? [...all, temporal] : all;
}

export async function hosts(): Promise<Target[]> {
  const endings: Endings = [];
  try {
    const all = await contenders(endings);
    const times = await race("A step on each host", "step", all);
    return all
      .slice(1)
      .map(({ name }, at) => ({ what: `${name} ÷ ${all[at]!.name}`, value: times[at + 1]! / times[at]! }));
  } finally {
    for (const end of endings.reverse()) await end();
  }
}
