import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { Client } from "@langchain/langgraph-sdk";
import { expect, test } from "vitest";
import { eventually, serveCommand } from "../server/support.js";
import { graphc, makeProject, specFiles } from "../support/project.js";

const cwd = makeProject({
  ...specFiles({
    slow: `
      const S = state({ log: append<string>() }).context<{ who: string; wait: (signal: AbortSignal) => Promise<unknown> }>();
      export default S.graph({
        start: "a",
        nodes: { a: () => ({ log: ["a"] }), b: async (_s, run) => (await run.context.wait(run.signal), { log: [run.context.who] }) },
        edges: { a: "b", b: END },
      });`,
  }),
  "context.ts": `
    import fs from "node:fs";
    import { setTimeout } from "node:timers/promises";
    export default ({ user, thread }: any) => ({
      who: user.name,
      async wait(signal: AbortSignal) {
        while (!fs.existsSync(thread)) await setTimeout(20, undefined, { signal });
      },
    });`,
  "auth.ts": `
    export default (request: Request) => (request.headers.has("x-user") ? { id: "1", name: request.headers.get("x-user") } : undefined);
    export const allow = (_user: unknown, action: string) => action !== "delete";`,
  "dropping.ts": `export default { who: "Ada", wait: async () => void Promise.reject(new Error("no mail")) };`,
  "no-default.ts": "export const auth = () => undefined;",
});
graphc(cwd, "build");

const FLAGS = ["--context", "context.ts", "--auth", "auth.ts"];
const clientOf = (apiUrl: string) =>
  new Client({ apiUrl, apiKey: null, defaultHeaders: { "x-user": "Ada" }, callerOptions: { maxRetries: 0 } });
const letGo = (thread: string) => fs.writeFileSync(path.join(cwd, thread), "");

async function startHeld(url: string) {
  const [client, thread] = [clientOf(url), randomUUID()];
  const { run_id: run } = await client.runs.create(thread, "slow", {
    input: { log: ["private"] },
    ifNotExists: "create",
  });
  await eventually(async () => expect((await client.threads.getState(thread)).next).toEqual(["b"]));
  return { client, thread, run };
}

test("a promise that a node drops is logged when it fails, and the server stays up", async () => {
  const { url, kill, errors } = await serveCommand(cwd, ["--context", "dropping.ts", "--database", "dropping.db"]);
  const run = () => clientOf(url).runs.wait(randomUUID(), "slow", { input: {}, ifNotExists: "create" });
  expect([await run(), await run()]).toEqual([{ log: ["a", "Ada"] }, { log: ["a", "Ada"] }]);
  await kill("SIGTERM");
  expect(errors()).toContain("a promise that nothing awaits has failed: Error: no mail");
});

test("it serves generated/ from one file, and SIGTERM lets a run finish", async () => {
  const { url, kill, lines } = await serveCommand(cwd, FLAGS, { GRAPHC_KEY: "k".repeat(32) });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect((await fetch(`${url}/threads`, { method: "POST" })).status).toBe(401);
  const { client, thread, run } = await startHeld(url);
  await expect(client.threads.delete(thread)).rejects.toMatchObject({ status: 403 });
  const joined = client.runs.join(thread, run);
  const exited = kill("SIGTERM");
  await eventually(async () => expect((await fetch(`${url}/ready`)).status).toBe(503));
  letGo(thread);
  expect(await joined).toEqual({ log: ["private", "a", "Ada"] });
  expect((await exited)[0]).toBe(0);
  expect(lines).toMatchObject([{ event: "run", run, status: "done", user: "1" }]);
  expect(fs.readFileSync(path.join(cwd, ".graphc/threads.db"), "latin1")).not.toMatch(/private|Ada/);
  expect(fs.readFileSync(path.join(cwd, ".graphc/.gitignore"), "utf8")).toBe("*\n");
});

test.each([
  ["SIGKILL", ["--lease-ms", "500"]],
  ["SIGTERM", ["--drain-ms", "0"]],
] as const)("after %s, the next server goes on with the run, for the same user", async (signal, flags) => {
  const all = [...FLAGS, ...flags, "--database", `${signal}.db`];
  const first = await serveCommand(cwd, all);
  const { thread, run } = await startHeld(first.url);
  await first.kill(signal);
  letGo(thread);
  const { url } = await serveCommand(cwd, all);
  expect(await clientOf(url).runs.join(thread, run)).toEqual({ log: ["private", "a", "Ada"] });
});

test.each([
  [["--host", "0.0.0.0"], "needs --auth"],
  [["specs"], "specs has no generated module"],
  [["--auth", "no-default.ts"], "default export must be a function"],
  [["--context", "nowhere.ts"], "no such file"],
  [["--cors", "localhost:3000"], "origins such as"],
  [["--database", "mysql://x/y"], "is a URL"],
])("graphc serve %j is bad usage", (args, words) => {
  expect(graphc(cwd, "serve", "--port", "0", ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(words),
  });
});

test("a port that is in use is named", async () => {
  const { port } = new URL((await serveCommand(cwd, ["--database", "port.db"])).url);
  expect(graphc(cwd, "serve", "--port", port, "--database", "other.db")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("it is in use"),
  });
});
