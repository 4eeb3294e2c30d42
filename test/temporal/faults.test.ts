// Faults on a worker that no retry mends, and those that one may.
import { randomUUID } from "node:crypto";
import { postgresCheckpointer } from "graphc/postgres";
import { Worker } from "@temporalio/worker";
import { expect, onTestFinished } from "vitest";
import { failure } from "../runtime/support.js";
import { build } from "./graphs.js";
import { openSite, test, workflowBundle, type Site } from "./support.js";

const { graphs } = await build("chain");
const ABC = ["a", "b", "c"];

/** A role of its own with every right, and a checkpointer that signs in as it. */
async function newRole({ sql, url }: Site, setting?: string) {
  const role = `r${randomUUID().replaceAll("-", "")}`;
  await sql(`CREATE ROLE ${role} LOGIN; GRANT ALL ON ALL TABLES IN SCHEMA public TO ${role}`);
  if (setting) await sql(`ALTER ROLE ${role} SET ${setting}`);
  const checkpointer = await postgresCheckpointer(url.replace("graphc@", `${role}@`));
  onTestFinished(() => checkpointer.close());
  return { role, checkpointer };
}

/** Has each activity believe that `failures` attempts have failed and `lost` more have lost their worker. */
function after({ failures = 0, faults = 0, lost = 0 }) {
  const pretend = ({ info }: any) => {
    if (info.attempt === 1) info.heartbeatDetails = { failures, faults };
    info.attempt += failures + lost;
    return {};
  };
  return { interceptors: { activity: [pretend] } };
}

test.each([
  ["ALL ON ALL TABLES IN SCHEMA public", "permission denied (SQLSTATE 42501)"],
  ["INSERT ON graphc_checkpoints", "permission denied (SQLSTATE 42501)"],
  ["UPDATE ON graphc_tasks", "permission denied for table graphc_tasks"],
])("a worker that has lost %s fails the call, and nothing is lost", async (rights, words) => {
  const site = await openSite();
  const { role, checkpointer } = await newRole(site);
  await site.startWorker(graphs, { checkpointer });
  await site.sql(`REVOKE ${rights} FROM ${role}`);
  const { remote } = site.open(graphs.chain);
  const { workflowId } = await remote.start({ text: "kept" });
  expect(await failure(remote.attach())).toMatchObject({ code: "storage", message: expect.stringContaining(words) });

  const [history] = await site.histories(workflowId);
  await Worker.runReplayHistory({ workflowBundle }, history);
  await site.sql(`GRANT ${rights} TO ${role}`);
  expect(await remote.invoke(null)).toMatchObject({ log: ABC, text: "kept" });
});

test("a node whose result may not be saved runs once, and the caller hears why", async () => {
  const site = await openSite();
  const { role, checkpointer } = await newRole(site);
  await site.startWorker(graphs, { checkpointer });
  let ran = 0;
  const { remote } = site.open(graphs.chain, () => (ran++, site.sql(`REVOKE INSERT ON graphc_events FROM ${role}`)));
  const { code, message } = await failure(remote.invoke({}));
  expect([code, message, ran]).toEqual(["storage", expect.stringContaining("permission denied"), 1]);
});

test("a worker on a read-only database tries again, and then fails the call", async () => {
  const site = await openSite();
  const { checkpointer } = await newRole(site, "default_transaction_read_only = on");
  await site.startWorker(graphs, { checkpointer, worker: after({ failures: 9, faults: 9 }) });
  const { remote, local } = site.open(graphs.chain);
  const { workflowId } = await remote.start({});
  expect((await failure(remote.attach())).message).toContain("it is read-only (SQLSTATE 25006)");
  const [history] = await site.histories(workflowId);
  expect(history!.events!.flatMap((one) => one.activityTaskStartedEventAttributes?.attempt ?? [])).toEqual([3]);
  expect((await local.invoke(null)).log).toEqual(ABC);
});

test("a worker whose checkpointer stays closed fails the call", async () => {
  const site = await openSite();
  const { checkpointer } = await newRole(site);
  await site.startWorker(graphs, { checkpointer, worker: after({ failures: 10, faults: 10 }) });
  await checkpointer.close();
  expect((await failure(site.open(graphs.chain).remote.invoke({}))).message).toContain("A worker keeps failing");
});

test.each(["ECONNREFUSED", "EPIPE", "57P03"])(
  "an outage with %s fails no call, however long it lasts",
  async (code) => {
    const site = await openSite();
    let refusals = 0;
    const checkpointer = await site.through((_, send) =>
      refusals-- > 0 ? Promise.reject(Object.assign(new Error("down"), { code })) : send(),
    );
    await site.startWorker(graphs, { checkpointer, worker: after({ failures: 500, faults: 11, lost: 9 }) });
    refusals = 1;
    expect((await site.open(graphs.chain).remote.invoke({})).log).toEqual(ABC);
  },
);

test("attempts that failed in an outage do not count as lost workers", async () => {
  const site = await openSite();
  let refusals = 0;
  const checkpointer = await site.through((_, send) => (refusals-- > 0 ? Promise.reject(new Error("down")) : send()));
  await site.startWorker(graphs, { checkpointer, worker: after({ lost: 9 }) });
  refusals = 3;
  expect((await site.open(graphs.chain).remote.invoke({})).log).toEqual(ABC);
});

test("a task that loses its worker before its node begins fails the call, and makes no more contexts", async () => {
  const site = await openSite();
  const checkpointer = await site.through(async (text, send) => {
    if (text.includes("starts = starts + 1")) await site.sql("UPDATE graphc_tasks SET starts = 11");
    return send();
  });
  let contexts = 0;
  await site.startWorker(graphs, { checkpointer, context: () => (contexts++, {}) });
  const { code, message } = await failure(site.open(graphs.chain).remote.invoke({}));
  expect([code, message, contexts]).toEqual(["node-failed", expect.stringContaining("before its node began"), 1]);
});
