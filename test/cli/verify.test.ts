// `graphc threads verify`, held to what real calls do with the same threads.
import fs from "node:fs";
import path from "node:path";
import { resume } from "graphc";
import { expect, test } from "vitest";
import { KEY, Money, SPECS } from "../formats/graphs.js";
import { saying } from "../langchain/support.js";
import { BACKENDS, onBackends } from "../support/backends.js";
import { buildGraphs, CLI, ROOT, temporaryFolder, writeFiles } from "../support/project.js";
import { execute, tsconfig } from "./support.js";

const asking = (node: string, field = "n", more = "") => `export default state({ ${field}: sum() }).graph({ ${more}
  start: "${node}", nodes: { ${node}: (_s, run) => ({ ${field}: run.interrupt<number>("?") }) }, edges: { ${node}: END } });`;
const pricing = (field: string, more = "") => `export default state({ ${field}: value<unknown>(null) }).graph({ ${more}
  start: "ask", nodes: { ask: (_s, run) => { run.interrupt("?"); } }, edges: { ask: END } });`;
/** Its field has no value until a tool call's write is applied. */
const agent = (field: string) => `${SPECS.agent.slice(0, SPECS.agent.indexOf("const S"))}
  const S = state({ messages: messages(), ${field}: value<number>() }).context<{ model: BaseChatModel }>();
  const act = stateTool(S, { name: "act", description: "", schema: z.object({ asks: z.boolean() }) },
    ({ asks }, _s, run) => (asks ? run.interrupt<string>("?") : { content: "", update: { ${field}: 1 } }));
  export default toolAgent(S, { input: ["messages"], output: ["messages"], tools: [act], limit: 3 });`;
const AROUND = {
  outer: `import inner from "./inner.js";
    export default state({ n: sum() }).graph({ start: "sub", nodes: { sub: { graph: inner } }, edges: { sub: END } });`,
  caller: `import inner from "./inner.js"; export default state({ n: sum() }).graph({ start: "call",
    nodes: { call: async (_s, run) => ({ n: (await run.call(inner, {})).n }) }, edges: { call: END } });`,
};
const FILES = { "tsconfig.json": tsconfig() };

const before = await buildGraphs(
  {
    ...AROUND,
    inner: asking("ask"),
    same: asking("ask"),
    moved: asking("ask"),
    field: asking("ask"),
    gone: asking("ask"),
    newer: asking("ask", "n", "migrate: { version: 2 },"),
    unset: pricing("price"),
    kept: pricing("price"),
    priced: pricing("price"),
    lost: pricing("price"),
    agent: agent("paid"),
  },
  FILES,
);
const after = await buildGraphs(
  {
    ...AROUND,
    inner: asking("confirm"),
    same: asking("ask"),
    moved: asking("confirm", "n", 'migrate: { nodes: { ask: "confirm" } },'),
    field: asking("ask", "total"),
    newer: asking("ask", "n", "migrate: { version: 1 },"),
    unset: `export default state({ price: value<unknown>(null), who: value<string>() }).graph({ input: ["who"], start: "ask", nodes: { ask: (s, run) => { run.interrupt("?"); return { price: s.who.length }; } }, edges: { ask: END } });`,
    kept: pricing("price"),
    lost: pricing("cost"),
    agent: agent("refunded"),
    priced: pricing("dollars", "migrate: { state: ({ price }) => ({ dollars: price.dollars() }) },"),
  },
  FILES,
);

async function verify(cwd: string, database: string, ...args: string[]) {
  const command = [CLI, "threads", "verify", "--json", "--database", database, ...args];
  const { status, stdout, stderr } = await execute(cwd, process.execPath, command, { GRAPHC_KEY: KEY });
  const found = stdout.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
  return {
    status,
    stderr,
    named: Object.fromEntries(found.map(({ id, verdict, reason }) => [id, `${verdict}: ${reason}`])),
  };
}

onBackends(
  (create) => {
    test("it names just the threads that a call refuses, in the call's words, and changes nothing", async () => {
      const database = await create();
      const checkpointer = await database.checkpointer({ key: KEY });
      const names = ["caller", "field", "inner", "moved", "newer", "outer", "same", "unset"] as const;
      for (const thread of names) await before.graphs[thread].invoke({}, { checkpointer, thread });
      const storage = await database.storage();
      const rows = () => Promise.all(names.map((name) => storage.read(name, 1000, 1000)));
      const saved = await rows();
      await storage.claim("same", "test", 600_000);
      const { status, named } = await verify(after.folder, database.address);
      expect([await rows(), await storage.write("same", "test", 1, [])]).toEqual([saved, true]);
      await storage.release("same", "test");

      const refused: Record<string, string> = {};
      for (const thread of names)
        await after.graphs[thread]
          .invoke(resume(1), { checkpointer, thread })
          .catch((error: Error) => (refused[thread] = `fails: ${error.message}`));
      expect(Object.keys(refused)).toEqual(["caller", "field", "inner", "newer", "outer", "unset"]);
      expect([status, named]).toEqual([1, refused]);
    });
  },
  ["sqlite", "postgres"],
);

test("a thread of a graph with no module fails, unless that is renamed or skipped, and an unchecked call is noted", async () => {
  const { address, checkpointer: open } = await BACKENDS.sqlite();
  const checkpointer = await open();
  for (const thread of ["gone", "caller"] as const) await before.graphs[thread].invoke({}, { checkpointer, thread });
  const run = (...args: string[]) => verify(after.folder, address, "generated/same.ts", "generated/caller.ts", ...args);
  expect(await run()).toEqual({
    status: 1,
    named: { gone: expect.stringContaining('"gone" is not among the modules') },
    stderr: expect.stringContaining('caller: a saved run.call of "inner" was not checked'),
  });
  expect(await run("--skip-others")).toMatchObject({ status: 0, stderr: expect.stringContaining("gone: not checked") });
  expect(await run("--renamed", "gone=same")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("2 can be opened"),
  });
  expect(await run("--graph", "sam")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('did you mean "same"'),
  });
});

test("a finished tool call's write to a field that is gone is found, as by a call", async () => {
  const { address, checkpointer: open } = await BACKENDS.sqlite();
  const model = saying([
    ["act", { asks: false }],
    ["act", { asks: true }],
  ]);
  const options = { checkpointer: await open(), thread: "t", context: { model } };
  await before.graphs.agent.invoke({ messages: "go" }, options);
  const { named } = await verify(after.folder, address, "generated/agent.ts");
  const error = await after.graphs.agent.invoke(resume("yes"), options).catch((thrown: Error) => thrown);
  expect([error.code, named.t]).toEqual(["thread-mismatch", expect.stringMatching(/^fails: .*write to "paid"/)]);
});

test("classes of the user's are noted, or are checked with --classes", async () => {
  const { address, checkpointer: open } = await BACKENDS.sqlite();
  const checkpointer = await open({ classes: [Money] });
  for (const thread of ["kept", "lost", "priced"] as const)
    await before.graphs[thread].invoke({ price: new Money() }, { checkpointer, thread });
  writeFiles(after.folder, {
    "classes.ts": "class Money { cents = 0; dollars() { return this.cents / 100; } } export const classes = [Money];",
    "none.ts": "export default [];",
  });
  const modules = ["kept", "lost", "priced"].map((name) => `generated/${name}.ts`);
  const run = (...args: string[]) => verify(after.folder, address, ...modules, ...args);
  const lost = expect.stringMatching(/^fails: .*"price", which is no field/);
  expect(await run()).toEqual({
    status: 1,
    named: { lost, priced: expect.stringMatching(/^undecided: .*"Money"; pass --classes/) },
    stderr: expect.stringContaining('kept: the class "Money" was not checked'),
  });
  expect(await run("--classes", "classes.ts")).toEqual({
    status: 1,
    named: { lost },
    stderr: expect.not.stringContaining("note"),
  });
  expect((await run("--classes", "none.ts")).named.kept).toMatch(/^fails: .*"Money", which is not among/);
});

test("a thread that records no graph does not pass because another module happens to open it", async () => {
  const { address, checkpointer: open } = await BACKENDS.sqlite();
  const checkpointer = await open();
  await before.graphs.inner.invoke({}, { checkpointer, thread: "t" });
  // As an earlier release would have saved it.
  const { storage, logOf } = checkpointer["~parts"];
  const { seq, entry, document } = (await logOf("t").load()) as any;
  delete document.frame.layout.graph;
  await storage.claim("t", "test", 1);
  await storage.write("t", "test", 1, [await logOf("t").seal(seq, { ...entry, parent: undefined, patch: [document] })]);

  const run = (...args: string[]) => verify(after.folder, address, "generated/same.ts", "generated/inner.ts", ...args);
  expect(await run()).toMatchObject({
    status: 1,
    named: { t: expect.stringMatching(/^undecided: .*same.ts.*inner.ts.*--graph/) },
  });
  expect((await run("--graph", "inner")).named.t).toMatch(/^fails: .*"ask", which is no node/);
  expect((await verify(after.folder, address, "generated/outer.ts")).status).toBe(1);
  expect(await verify(after.folder, address, "generated/same.ts")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('"same" was taken'),
  });
});

test("the threads of format 1 open, with their subgraphs, calls, tool calls and messages, and the file stays the same", async () => {
  const { folder } = await buildGraphs(SPECS);
  const [original, file] = [path.join(ROOT, "test/formats/format-1.db"), path.join(temporaryFolder(), "copy.db")];
  fs.copyFileSync(original, file);
  const { status, named, stderr } = await verify(folder, file, "--graph", "long", "--graph", "wide");
  expect([status, named]).toEqual([0, {}]);
  expect(stderr).toMatch(/"Money" was not checked.*"wide" was taken.*"agent" was taken.*5 can be opened/s);
  expect(stderr).not.toMatch(/langchain|run\.call/);
  expect(fs.readFileSync(file).equals(fs.readFileSync(original))).toBe(true);
});
