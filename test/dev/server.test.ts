import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { show } from "../../dist/compiler/tools/dev/shown.js";
import { adding, cli, ENDLESS, tsconfig } from "../cli/support.js";
import { makeProject, specFiles, temporaryFolder, writeFiles } from "../support/project.js";
import { soon, startDev, type Dev } from "./support.js";

const outside = temporaryFolder();
writeFiles(outside, { "far.mts": "export const far = 1;" });
const cwd = makeProject({
  "tsconfig.json": tsconfig({ types: ["node"], allowImportingTsExtensions: true, noEmit: true }),
  "specs/add.ts": adding(),
  "specs/endless.ts": `${ENDLESS}\nthrow new Error("This was run.");`,
  "specs/unloadable.ts": `${adding()}\nif (process.pid) throw new Error("no key");`,
  "lib/deep.ts": "export const deep = 1;",
  "lib/helper.ts": `export { deep } from "./deep.js"; export { far } from ${JSON.stringify(path.join(outside, "far.mts"))};`,
  "context.ts": "export default () => ({ near: 1 });",
  ...specFiles({
    loads: `import { deep, far } from "../lib/helper.js";
      export default state({ seen: value("") }).context<{ near: number }>().graph({
        start: "a", nodes: { a: (_s, { context }) => ({ seen: [deep, far, context.near].join() }) }, edges: { a: END },
      });`,
    approving: `export default state({ command: value("ls"), ran: value("") }).graph({
        start: "ask", nodes: { ask: (s, run) => (run.interrupt<boolean>(s.command) ? { ran: s.command } : {}) }, edges: { ask: END },
      });`,
    unruly: `import { spawn } from "node:child_process";
      import fs from "node:fs";
      export default state({ how: value<string>(), n: sum() }).graph({
        input: ["how"],
        start: "first",
        nodes: {
          first: () => ({ n: 1 }),
          act: async (s) => {
            fs.writeFileSync(s.how + ".begun", "");
            if (s.how === "throw") throw new Error("boom");
            // If one of these outlived its run, the test that stops the server would wait for it.
            for (const detached of s.how === "well" ? [] : [false, true])
              spawn(process.execPath, ["-e", "setTimeout(() => {}, 300_000)"], { stdio: "inherit", detached });
            if (s.how === "exit") process.exit(7);
            if (s.how === "stray") setTimeout(() => { throw new Error("stray"); });
            if (s.how === "spin") while (Date.now() > 0);
            if (s.how !== "well") await new Promise(() => {});
          },
        },
        edges: { first: "act", act: END },
      });`,
    rich: `export class Money { cents = 0; double() { return this.cents * 2; } }
      export class Vault { #code: string; constructor(code: string) { this.#code = code; } open() { return this.#code; } }
      export const classes = [{ name: "Vault", type: Vault, save: (one: Vault) => one.open(), load: (code: string) => new Vault(code) }];
      const S = state({
        map: value(new Map([[1n, new Set(["a"])]])), when: value(new Date(5)), money: value(new Money()),
        vault: value(new Vault("1234")), odd: value({ $: "Date", v: NaN }), lines: value("a\\r\\nb"), log: append<string>(),
        report: value(""),
      });
      export default S.graph({
        output: ["log"],
        start: "first",
        nodes: {
          first: () => ({ log: ["first"] }),
          last: (s) => ({
            report: [s.map.get(1n)?.has("a"), s.when.getTime(), s.money.double(), s.vault.open(), s.odd.$, s.lines.length, s.log].join(),
          }),
        },
        edges: { first: "last", last: END },
      });`,
  }),
});

let dev: Dev;
beforeAll(async () => void (dev = await startDev(cwd, "--context", "context.ts")));
afterAll(() => dev.stop());

async function run(name: string, start: object = { kind: "input", values: [] }, thread?: string) {
  const lines = await dev.ask("run", { file: `specs/${name}.ts`, thread, start });
  const events = lines.flatMap((line) => line.event ?? []);
  const changes = events.flatMap((event) => event.changes ?? []);
  return {
    thread: events.find(({ type }) => type === "began")?.thread,
    failure: lines.at(-1).error ?? events.at(-1).problem?.text,
    wrote: Object.fromEntries(changes.map(({ field, after }) => [field, after.text])),
  };
}
const read = async (name: string, given: object) => (await dev.ask(name, given)).at(-1).result;

describe("who may call", () => {
  const request = (target: string, headers: Record<string, string>, body?: string) =>
    new Promise<http.IncomingMessage>((resolve) => {
      const options = { host: dev.url.hostname, port: dev.url.port, path: target, headers };
      http.request({ ...options, method: body ? "POST" : "GET" }, (response) => resolve(response.resume())).end(body);
    });
  const status = async (headers: Record<string, string>, body = '{"file":"specs/add.ts"}') =>
    (await request("/api/threads", { authorization: `Bearer ${dev.url.hash.slice(1)}`, ...headers }, body)).statusCode;

  test("only its own host and origin, with the secret", async () => {
    expect(dev.url.hostname).toBe("127.0.0.1");
    expect(await status({ origin: dev.url.origin })).toBe(200);
    expect(await status({ host: `localhost:${dev.url.port}` })).toBe(200);
    expect(await status({ host: `other.test:${dev.url.port}` })).toBe(403);
    for (const origin of ["http://other.test", "null", "http://127.0.0.1:1"])
      expect(await status({ origin })).toBe(403);
    for (const authorization of ["", `Bearer ${"x".repeat(32)}`]) expect(await status({ authorization })).toBe(401);
    expect(await status({ "transfer-encoding": "chunked" })).toBe(200);
    expect(await status({}, "{")).toBe(400);
    expect(await status({ "content-length": String(2 ** 26), connection: "close" })).toBe(413);
  });

  test("it serves its own page under a strict policy, and no other file", async () => {
    const policy = (await request("/", {})).headers["content-security-policy"];
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toMatch(/unsafe|\*/);
    for (const target of ["/../server.js", "/specs/add.ts", "/api/threads"])
      expect((await request(target, {})).statusCode).toBe(404);
  });

  test("only a spec without errors runs", async () => {
    for (const name of ["threads", "standing", "history", "follow", "stop"])
      expect(await dev.ask(name, { file: "specs/add.ts", thread: "none" })).toEqual([
        { result: expect.toBeOneOf([null, []]) },
      ]);
    expect(fs.existsSync(path.join(cwd, ".graphc"))).toBe(false);
    expect((await run("endless")).failure).toBe("specs/endless.ts has an error, so it does not run");
    expect((await run("../context")).failure).toContain("is not among the specs");
  });
});

describe("unruly code", () => {
  const acting = (how: string) => run("unruly", { kind: "input", values: [["how", JSON.stringify(how)]] });

  test.each([
    ["throw", "failed", /"act" failed: boom.*specs.unruly\.ts:\d+/s],
    ["exit", "stopped", /ended its process with code 7/],
    ["stray", "stopped", /threw outside any step: stray/],
  ])("%s leaves the run %s, and keeps the steps before and the reason", async (how, status, message) => {
    const { thread, failure } = await acting(how);
    expect(failure).toMatch(message);
    const given = { file: "specs/unruly.ts", thread };
    expect((await read("threads", given))[0]).toMatchObject({ id: thread, status });
    expect(await read("standing", given)).toMatchObject({ status, next: ["act"], repeats: [] });
    const events = (await dev.ask("follow", given)).flatMap((line) => line.event ?? []);
    expect(events.at(-1).problem).toEqual({ kind: status, text: failure });
    expect(events.filter(({ type }) => type === "step").map(({ nodes }) => nodes)).toEqual([["first"], ["act"]]);
  });

  test.each(["wait", "spin"])("%s can be stopped, and its thread goes on from an edit", async (how) => {
    const file = "specs/unruly.ts";
    const running = acting(how);
    await soon(() => fs.existsSync(path.join(cwd, `${how}.begun`))).toBe(true);
    expect((await read("threads", { file }))[0]).toMatchObject({ title: how, status: "running" });
    expect((await dev.ask("run", { file, start: { kind: "continue" } }))[0].error).toContain("already running");
    await dev.ask("stop", { file });
    const { thread, failure } = await running;
    expect(failure).toContain("stopped");
    const [last] = await read("history", { file, thread, most: 1 });
    const mended = await run("unruly", { kind: "branch", checkpoint: last.id, values: [["how", '"well"']] }, thread);
    expect(mended).toMatchObject({ thread, failure: undefined });
  });

  test("a module that throws as it loads is named", async () => {
    expect((await run("unloadable")).failure).toBe("specs/unloadable.ts cannot be loaded: no key");
  });
});

test("a branch replaces the fields that are edited, and damages no other", async () => {
  const file = "specs/rich.ts";
  const { thread, wrote } = await run("rich");
  expect(wrote.report).toBe("true,5,0,1234,Date,4,first");
  const checkpoint = (await read("history", { file, thread, most: 9 })).find(
    ({ cause }: any) => cause[0] === "first",
  ).id;
  const { fields } = await read("standing", { file, thread, checkpoint });
  const texts = Object.fromEntries(fields.map(({ control }: any) => [control.name, control.text]));
  const branch = (values: object) =>
    run("rich", { kind: "branch", checkpoint, values: Object.entries(values) }, thread);

  expect((await branch({ log: '["mine"]' })).wrote.report).toBe("true,5,0,1234,Date,4,mine");
  expect((await read("history", { file, thread, most: 2 }))[1]).toMatchObject({
    cause: { from: checkpoint },
    changes: [{ field: "log" }],
  });
  const edits = { money: texts.money.replace("0", "21"), when: texts.when.replace("005Z", "009Z"), report: '""' };
  expect((await branch({ ...texts, ...edits })).wrote.report).toBe("true,9,42,1234,Date,4,first");
  expect((await branch({ when: '{"$":"Date","v":"soon"}' })).failure).toContain('"when" cannot be read');
});

test("an edit at a pause shows the edited command before it can be approved", async () => {
  const file = "specs/approving.ts";
  const { thread } = await run("approving");
  const shown = async () => JSON.stringify((await read("standing", { file, thread })).questions);
  expect(await shown()).toContain("ls");
  const [{ id }] = await read("history", { file, thread, most: 1 });
  await run("approving", { kind: "branch", checkpoint: id, values: [["command", '"rm -r build"']] }, thread);
  expect(await shown()).toContain("rm -r build");
});

test.each([
  [cwd, "lib/deep.ts", "export const deep = 2;", "2,1,1"],
  [outside, "far.mts", "export const far = 3;", "2,3,1"],
  [cwd, "context.ts", "export default () => ({ near: 4 });", "2,3,4"],
])("a save is loaded afresh: %#", async (folder, name, text, seen) => {
  expect((await run("loads")).wrote.seen).toMatch(/,1$/);
  writeFiles(folder, { [name]: text });
  await vi.waitFor(async () => expect((await run("loads")).wrote.seen).toBe(seen), { timeout: 40_000, interval: 300 });
});

test("threads outlive the server, each start has its own secret, and no module is written", async () => {
  const { thread } = await run("add");
  const { hash } = dev.url;
  expect(await dev.stop()).toEqual([0, null]);
  dev = await startDev(cwd, "specs/add.ts");
  expect(dev.url.hash).not.toBe(hash);
  expect(await read("threads", { file: "specs/add.ts" })).toMatchObject([{ id: thread }]);
  expect((await run("add", undefined, thread)).wrote.n).toBe("2");
  expect(fs.existsSync(path.join(cwd, "generated"))).toBe(false);
});

test("bad usage is refused before anything is served", async () => {
  for (const [message, ...args] of [
    ["it is in use", "--port", dev.url.port],
    ["from 0 to 65535", "--port", "70000"],
    ["no such file", "--context", "missing.ts"],
    ["no such file", "missing"],
  ])
    expect(await cli(cwd, "dev", ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message!) });
});

test("prose is shown as it is, and anything else as a literal", () => {
  expect(show(["one\ntwo", "three"])).toEqual({ texts: ["one\ntwo", "three"] });
  expect(show(["a", "b"])).toEqual({ text: "[ 'a', 'b' ]" });
  expect(["5", "true", "null", "", "5 apples"].map(show)).toEqual(
    ["'5'", "'true'", "'null'", "''", "5 apples"].map((text) => ({ text })),
  );
  expect(show("one\ntwo")).toEqual({ text: "one\ntwo" });
});

test("a save of a type or a tsconfig outside the project is seen", async () => {
  const far = temporaryFolder();
  writeFiles(far, { "base.json": tsconfig(), "type.d.mts": "export type Amount = number;" });
  const project = makeProject({
    "tsconfig.json": JSON.stringify({ extends: path.join(far, "base.json") }),
    "specs/a.ts": `import type { Amount } from ${JSON.stringify(path.join(far, "type.mjs"))};
      declare const amount: Amount; const unused = 1;\n${adding("amount")}`,
  });
  const own = await startDev(project);
  onTestFinished(() => own.stop().then(() => {}));
  const view = async () => (await own.ask("view", { file: "specs/a.ts" })).at(-1).result;
  const shows = (text: string) => vi.waitFor(async () => expect(JSON.stringify(await view())).toContain(text), 60_000);
  await shows("at most 1 step");
  writeFiles(far, { "type.d.mts": "export type Amount = string;" });
  await shows("update-type");
  writeFiles(far, { "base.json": tsconfig({ noUnusedLocals: true }) });
  await shows("is never read");
});
