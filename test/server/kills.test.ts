// GRAPHC_KILLS=200 is the long form, which takes several minutes on each database.
import { createRunner } from "graphc/runner";
import { expect, onTestFinished, test } from "vitest";
import { onBackends, type Database } from "../support/backends.js";
import { Client, effectsFile, graphs, Host, storm } from "./storm.js";

const KILLS = Number(process.env.GRAPHC_KILLS ?? 12);

async function runsOf(database: Database, threads: string[]) {
  const runner = createRunner({ graphs: [graphs.jobs], checkpointer: await database.checkpointer() });
  onTestFinished(() => runner.close());
  return (await Promise.all(threads.map((thread) => runner.graph(graphs.jobs).listRuns({ thread })))).flat();
}

onBackends(
  (create, backend) => {
    test(
      `${KILLS} SIGKILLs under load lose no accepted run, and apply no write twice`,
      { timeout: 120_000 + KILLS * 6000 },
      async () => {
        const [database, effects] = [await create(), effectsFile()];
        // A server lives for less than its lease, so on a slow machine a run can die often enough to be given up.
        const host = () => new Host(database.address, { leaseMs: 400, workMs: 20, effects, maxCrashes: KILLS + 1 });
        const { runs, threads } = await storm(backend === "sqlite" ? [host()] : [host(), host()], KILLS, effects);
        const takenOver = (await runsOf(database, threads)).filter(({ starts }) => starts > 1).length;
        console.log(`${backend}: ${runs} jobs, of whose runs ${takenOver} were taken over`);
        expect(takenOver).toBeGreaterThan(0);
      },
    );

    test("a run that keeps killing its server is given up, and those beside it are not", async () => {
      const database = await create();
      const host = new Host(database.address, { leaseMs: 300, workMs: 400, effects: effectsFile() });
      await host.start();
      const [poisoned, ...others] = [1, 2, 3, 4].map(() => new Client([host]));
      for (const other of others) await other.start("harmless");
      await poisoned.start("poison");
      for (let deaths = 1; deaths <= 8; deaths++) await host.exited.then(() => host.start());
      expect(await poisoned.settle()).toBe("error");
      for (const other of others) expect(await other.check()).toEqual(["harmless"]);
      await host.kill();
      expect(await runsOf(database, [poisoned.thread])).toMatchObject([
        { status: "crashed", starts: 9, error: { message: expect.stringContaining("died 8 times") } },
      ]);
    });
  },
  ["sqlite", "postgres"],
);
