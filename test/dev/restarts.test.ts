// What one start of `graphc dev` makes of what another has left.
import fs from "node:fs";
import path from "node:path";
import { sqliteCheckpointer, sqliteStore } from "graphc/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { openSqlite } from "../../dist/runtime/storage/sqlite/database.js";
import { formatTwoTables } from "../../dist/runtime/storage/sql/tables.js";
import { SPENDING, tsconfig } from "../cli/support.js";
import { buildIn, makeProject, specFiles, writeFiles } from "../support/project.js";
import { isAlive, linesOf, soon, startDev, type Dev } from "./support.js";

async function started(cwd: string) {
  const dev = await startDev(cwd);
  onTestFinished(() => dev.stop().then(() => {}));
  return dev;
}
const read = async (dev: Dev, name: string, given: object) => (await dev.ask(name, given)).at(-1).result;
const eventsOf = (lines: any[]) => lines.flatMap((line) => line.event ?? []);

const { "specs/act.ts": ACT } = specFiles({
  act: `import { spawn } from "node:child_process";
    import fs from "node:fs";
    export default state({ how: value<string>() }).graph({
      input: ["how"],
      start: "ask",
      nodes: {
        ask: (_s, run) => void run.interrupt<boolean>("Do it?"),
        async act(s) {
          if (s.how === "quick") return;
          const { pid } = spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
          fs.appendFileSync("pids", process.pid + "\\n" + pid + "\\n");
          while (s.how === "spin" && !fs.existsSync("go"));
          while (!fs.existsSync("go")) await new Promise((resolve) => setTimeout(resolve, 20));
        },
      },
      edges: { ask: "act", act: END },
    });`,
});
const file = "specs/act.ts";

async function approve(dev: Dev, how: string, spec = file) {
  const start = { kind: "input", values: [["how", JSON.stringify(how)]] };
  const lines = await dev.ask("run", { file: spec, start });
  expect(lines.at(-1)).toEqual({ result: null });
  const [{ thread }] = eventsOf(lines);
  const given = { file: spec, thread };
  const [{ id }] = (await read(dev, "standing", given)).questions;
  const ended = dev.ask("run", { ...given, start: { kind: "answers", values: [[id, "true"]] } }).catch(() => []);
  return { given, ended };
}

test("code that never yields dies with a killed graphc dev, and its run goes on only when asked", async () => {
  const cwd = makeProject({ "tsconfig.json": tsconfig({ types: ["node"] }), [file]: ACT!, "specs/more/act.ts": ACT! });
  const pids = () => linesOf(path.join(cwd, "pids"));
  const first = await started(cwd);
  const { given } = await approve(first, "spin");
  await soon(pids).toHaveLength(2);
  await first.stop("SIGKILL");
  await soon(() => pids().filter(isAlive)).toEqual([]);

  // Processes of this spec, and of another with its name, look at the queue while the run is in it.
  const dev = await started(cwd);
  for (const spec of [file, "specs/more/act.ts"]) await (await approve(dev, "quick", spec)).ended;
  expect(await read(dev, "threads", given)).toMatchObject([
    { status: "done" },
    { id: given.thread, status: "stopped" },
  ]);
  expect(await read(dev, "standing", given)).toMatchObject({ status: "stopped", repeats: ["act"] });
  expect(eventsOf(await dev.ask("follow", given)).at(-1).problem.text).toContain("cut off");
  expect(pids()).toHaveLength(2);

  writeFiles(cwd, { go: "" });
  await dev.ask("run", { ...given, start: { kind: "continue" } });
  expect([(await read(dev, "standing", given)).status, pids().length]).toEqual(["done", 4]);
});

test("a run finishes on its old code, and a second graphc dev follows it and leaves it alone", async () => {
  const cwd = makeProject({ "tsconfig.json": tsconfig({ types: ["node"] }), [file]: ACT! });
  const [first, second] = await Promise.all([started(cwd), started(cwd)]);
  const { given, ended } = await approve(first, "wait");
  await soon(() => linesOf(path.join(cwd, "pids"))).toHaveLength(2);
  writeFiles(cwd, { [file]: ACT!.replace("Do it?", "Really?") });
  expect(await read(second, "standing", given)).toMatchObject({ status: "running" });
  const followed = second.ask("follow", given);
  writeFiles(cwd, { go: "" });
  for (const lines of [await ended, await followed]) expect(eventsOf(lines).at(-1)).toEqual({ type: "ended" });
  expect(linesOf(path.join(cwd, "pids"))).toHaveLength(2);
  await soon(async () => {
    await first.ask("run", { ...given, start: { kind: "input", values: [["how", '"quick"']] } });
    return (await read(first, "standing", given)).questions[0].value.text;
  }).toBe("Really?");
});

test("a thread of an earlier release is listed, opens with its branches and usage, and goes on", async () => {
  const spec = "specs/spending.ts";
  const cwd = makeProject({ "tsconfig.json": tsconfig(), [spec]: SPENDING });
  const { spending } = (await buildIn<"spending">(cwd)).graphs;
  const [threadsFile, notesFile] = ["threads.db", "notes.db"].map((name) => path.join(cwd, ".graphc/dev", name));
  fs.mkdirSync(path.dirname(threadsFile!), { recursive: true });
  const [checkpointer, notes] = [await sqliteCheckpointer(threadsFile!), await sqliteStore(notesFile!)];
  const graph = spending.with({ checkpointer, thread: `${spec}#abc123` });
  await graph.invoke({});
  const { checkpoint } = await graph.updateState({ ok: true }, { checkpoint: "1" });
  await graph.invoke(null);
  const used = [["draft", { calls: 1, inputTokens: 1000, outputTokens: 100, usd: 0.5 }]];
  await notes.put([spec], "abc123", { title: "from before", created: 1, branches: { [checkpoint]: "1" }, used });
  await Promise.all([checkpointer.close(), notes.close()]);
  const db = await openSqlite(threadsFile!, {});
  await db.write((run) => Object.keys(formatTwoTables("text", "blob")).forEach((name) => run(`DROP TABLE ${name}`)));
  db.close();

  const dev = await started(cwd);
  const given = { file: spec, thread: "abc123" };
  expect(await read(dev, "threads", given)).toMatchObject([{ id: "abc123", title: "from before", status: "paused" }]);
  const history = await read(dev, "history", { ...given, most: 100 });
  expect(history.find(({ id }: any) => id === checkpoint)).toMatchObject({
    cause: { from: "1" },
    changes: [{ field: "ok" }],
  });
  const [{ id }] = (await read(dev, "standing", given)).questions;
  await dev.ask("run", { ...given, start: { kind: "answers", values: [[id, "true"]] } });
  const { status, usage } = await read(dev, "standing", given);
  expect([status, usage[1], usage[2][0]]).toEqual(["done", ["draft", "1", "1,000", "100", "$0.5000"], "polish"]);
  expect(await read(dev, "threads", given)).toMatchObject([{ id: "abc123", status: "done" }]);
});
