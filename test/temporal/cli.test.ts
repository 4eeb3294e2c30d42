import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, test as anyTest } from "vitest";
import { writeFiles } from "../support/project.js";
import { build } from "./graphs.js";
import { address, kill, openSite, startProcess, test } from "./support.js";

const CLI = path.join(import.meta.dirname, "../../dist/compiler/tools/cli/main.js");
const { graphs, folder } = await build("free");
const env = { PATH: process.env.PATH, TEMPORAL_ADDRESS: address };

test("graphc worker serves the generated folder, with a context, a store and a key, until SIGTERM", async () => {
  const key = "k".repeat(32);
  const site = await openSite({ key, schema: "tenant" } as object);
  writeFiles(folder, {
    "context.ts": `setInterval(() => {}, 1000);
      export default () => ({ async on(run: any) {
        await run.store.put(["seen"], run.node, run.node.toUpperCase());
        return { log: [(await run.store.get(["seen"], run.node)).value] };
      } });`,
  });
  const worker = await startProcess(
    [CLI, "worker", "--context", "context.ts", "--task-queue", site.taskQueue, "--schema", "tenant"],
    "serving free",
    { cwd: folder, env: { ...env, GRAPHC_DATABASE_URL: site.url, GRAPHC_KEY: key } },
  );
  expect((await site.open(graphs.free).remote.invoke({})).log).toEqual(["A", "B"]);
  expect(await kill(worker, "SIGTERM")).toBe(0);
});

anyTest.each([
  [[], "pass --database URL"],
  [["specs"], "specs has no generated module"],
  [["nowhere"], "nowhere cannot be read"],
])("graphc worker %j is bad usage", (args, words) => {
  const ended = spawnSync(process.execPath, [CLI, "worker", ...args], { cwd: folder, env, encoding: "utf8" });
  expect(ended).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
});
