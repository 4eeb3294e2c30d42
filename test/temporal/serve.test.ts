// A server that hands its runs to Temporal.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { Client } from "@langchain/langgraph-sdk";
import { expect } from "vitest";
import { mockModel } from "../ai/mock.js";
import { effectsFile, graphs, Host, storm } from "../server/storm.js";
import { auth, gate, serve } from "../server/support.js";
import { buildGraphs } from "../support/project.js";
import { abortOf, address, openSite, test, type Site } from "./support.js";

const built = await buildGraphs({
  agent: `import { tool } from "ai"; import { toolAgent } from "graphc/ai"; import { z } from "zod";
    export default toolAgent({ tools: { pay: tool({ inputSchema: z.object({}), execute: () => "paid" }) }, approve: { pay: true }, limit: 4 });`,
  steps: `
    const S = state({ log: append<string>(), secret: value("") }).context<{ on: (run: any) => unknown }>();
    const node = S.node(async (_s, run) => (await run.context.on(run), { log: [run.node], secret: "hidden" }));
    export default S.graph({ output: ["log"], start: "a", nodes: { a: node, b: node }, edges: { a: "b", b: END } });`,
});

const temporalOf = ({ taskQueue }: Site) => ({ connection: { address }, taskQueue });
const clientOf = (url: string, user: string) =>
  new Client({ apiUrl: url, apiKey: null, defaultHeaders: { "x-user": user } });
const serveOn = (site: Site, more: object = {}) =>
  serve({ graphs: built.graphs, database: site.url, temporal: temporalOf(site), auth, ...more });

async function framesOf(events: AsyncIterable<any>) {
  const frames: any[] = [];
  for await (const { event, data } of events) if (event !== "metadata" && event !== "end") frames.push([event, data]);
  return frames;
}

test("a client gets what it gets in process, and the worker's context has the user", async () => {
  const site = await openSite();
  const callers: unknown[] = [];
  const on = (run: any) => run.emit(run.node);
  await site.startWorker(built.graphs, { context: (caller: unknown) => (callers.push(caller), { on }) });
  const thread = randomUUID();
  const streamOn = ({ url }: { url: string }) =>
    framesOf(
      clientOf(url, "ada").runs.stream(thread, "steps", {
        input: { log: [">"] },
        ifNotExists: "create",
        streamMode: ["values", "updates", "custom"],
      }),
    );
  const local = await streamOn(await serve({ graphs: built.graphs, auth, context: { on } }));
  expect(local).toHaveLength(7);
  expect(await streamOn(await serveOn(site))).toEqual(local);
  expect(callers[0]).toEqual({ graph: "steps", thread, user: { id: "ada", isStaff: false }, owner: "ada" });
  expect((await site.checkpointer.findThreads()).threads).toMatchObject([{ id: thread, status: "done", owner: "ada" }]);
});

test("a run waits for a worker, is cancelled from another server, and the next one follows", async () => {
  const site = await openSite();
  const [one, other] = [clientOf((await serveOn(site)).url, "ada"), clientOf((await serveOn(site)).url, "ada")];
  const { thread_id: thread } = await one.threads.create();
  const first = await one.runs.create(thread, "steps", { input: { log: ["1"] } });
  const second = await one.runs.create(thread, "steps", { input: { log: ["2"] } });
  const begun = gate();
  let isFirst = true;
  const on = (run: any) => isFirst && ((isFirst = false), begun.open(), abortOf(run));
  await site.startWorker(built.graphs, { context: () => ({ on }) });
  await begun;
  await other.runs.cancel(thread, first.run_id);
  expect(await other.runs.join(thread, second.run_id)).toEqual({ log: ["1", "2", "a", "b"] });
  expect((await one.runs.get(thread, first.run_id)).status).toBe("interrupted");
});

test("a customer writes while an approval waits, and staff answer it", async () => {
  const site = await openSite();
  const model = mockModel("6", { calls: [["pay", {}]] }, { text: "all done" });
  await site.startWorker(built.graphs, { context: () => ({ model }) });
  const allow = (user: any, action: string, { owner }: any) =>
    user.isStaff || (action !== "answer" && owner === user.id);
  const { url } = await serveOn(site, { allow });
  const [customer, staff] = [clientOf(url, "ada"), clientOf(url, "staff")];
  const { thread_id: thread } = await customer.threads.create();
  for (const content of ["pay me", "please"])
    await customer.runs.wait(thread, "agent", { input: { messages: [{ type: "human", content }] } });
  const frames = await framesOf(
    staff.runs.stream(thread, "agent", { command: { resume: true }, streamMode: ["messages-tuple"] }),
  );
  expect(JSON.stringify(frames)).toMatch(/"all ".*"done"/);
  const { messages } = (await customer.threads.getState<any>(thread)).values;
  expect(messages.map(({ type }: any) => type)).toEqual(["human", "ai", "tool", "human", "ai"]);
});

test("SIGKILLs of two servers lose no accepted run, and apply no write twice", { timeout: 400_000 }, async () => {
  const [site, effects] = [await openSite(), effectsFile()];
  const effect = (job: string, key: string) => fs.appendFileSync(effects, `${job} ${key}\n`);
  await site.startWorker(graphs, {
    context: ({ user }: any) => ({ user: user.id, work: () => setTimeout(20), effect }),
  });
  const host = () => new Host(site.url, { leaseMs: 1000, temporal: temporalOf(site) });
  expect((await storm([host(), host()], 6, effects)).runs).toBeGreaterThan(8);
});
