// The packed package, with and without Temporal's.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test as anyTest } from "vitest";
import { ROOT, stripTypes, temporaryFolder, writeFiles } from "../support/project.js";
import { STRICT, tsc } from "../support/tsc.js";
import { address, newDatabase, test } from "./support.js";

const packs = temporaryFolder();
execFileSync("npm", ["pack", "--ignore-scripts", "--pack-destination", packs], { cwd: ROOT, stdio: "pipe" });

/** A project with the unpacked package, two examples, and links to some other packages. */
function install(...others: string[]) {
  const folder = temporaryFolder();
  const own = path.join(folder, "node_modules/graphc");
  fs.mkdirSync(own, { recursive: true });
  execFileSync("tar", ["-xzf", path.join(packs, fs.readdirSync(packs)[0]!), "--strip-components=1", "-C", own]);
  for (const name of others)
    fs.symlinkSync(fs.realpathSync(path.join(ROOT, "node_modules", name)), path.join(folder, "node_modules", name));
  writeFiles(folder, { "package.json": '{ "type": "module" }' });
  for (const file of ["specs/piggy-bank.ts", "generated/piggy-bank.ts"])
    fs.cpSync(path.join(ROOT, file), path.join(folder, file));
  return folder;
}

const node = (cwd: string, ...args: string[]) => spawnSync(process.execPath, args, { cwd, encoding: "utf8" });

anyTest("without Temporal's packages, the entry says what to install, and the others load", () => {
  const folder = install();
  const load = (entry: string) => node(folder, "--input-type=module", "-e", `import "${entry}"`);
  expect(load("graphc/temporal")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("npm install @temporalio/activity @temporalio/client @temporalio/worker"),
  });
  for (const entry of ["graphc", "graphc/runtime", "graphc/postgres"]) expect(load(entry).status).toBe(0);
});

const MAIN = `import { resume } from "graphc";
import { postgresCheckpointer } from "graphc/postgres";
import { createClient, createWorker } from "graphc/temporal";
import piggyBank, { type Event, type Result } from "./generated/piggy-bank.js";

const checkpointer = await postgresCheckpointer(process.argv[2]!);
const place = { checkpointer, connection: { address: process.argv[3]! }, taskQueue: crypto.randomUUID() };
const worker = await createWorker({ ...place, graphs: [piggyBank] });
const running = worker.run();
const client = await createClient(place);
const bank = client.graph(piggyBank).with({ thread: "mine" });
await bank.start({ goal: 1000 });
(await bank.attach()) satisfies Result;
for await (const event of bank.stream(resume(300))) event satisfies Event;
const result = await bank.invoke(resume(900));
if (!result.__interrupt__) console.log(result.total satisfies number);
(await bank.getState())!.values.count satisfies number;
worker.shutdown();
await running;
await client.close();
await checkpointer.close();

export async function wrong() {
  // @ts-expect-error
  await bank.invoke({ goal: "much" });
  // @ts-expect-error
  await bank.invoke(resume("much"));
  // @ts-expect-error
  (await bank.invoke(null)).total satisfies number;
  // @ts-expect-error
  await bank.invoke(null, { pauseBefore: ["nothing"] });
  // @ts-expect-error
  await bank.invoke(null, { context: {} });
}`;

test("a program with the packed package type-checks, bundles the workflow, runs, and ends by itself", async () => {
  const folder = install("@temporalio", "@types", "pg", "zod");
  writeFiles(folder, {
    "main.ts": MAIN,
    "tsconfig.json": JSON.stringify({ compilerOptions: { ...STRICT, types: ["node"] }, files: ["main.ts"] }),
  });
  expect(await tsc(folder, "7")).toEqual([]);
  stripTypes(folder);
  expect(node(folder, "main.js", await newDatabase(), address)).toMatchObject({ status: 0, stdout: "1200\n" });
});
