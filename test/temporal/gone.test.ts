// A call whose workflow Temporal does not have: it was deleted, it was never started, or the server has lost its data.
import { expect } from "vitest";
import { failure } from "../runtime/support.js";
import { freePort } from "../support/postgres.js";
import { build } from "./graphs.js";
import { findProgram } from "./server.js";
import { kill, openSite, startProcess, test, until, type Site } from "./support.js";

const { graphs } = await build("chain");
const ABC = ["a", "b", "c"];

/** Terminates a workflow, and deletes it as the end of its retention does. */
async function erase({ temporal }: Site, workflowId: string) {
  const handle = temporal.workflow.getHandle(workflowId);
  await handle.terminate();
  await temporal.workflowService.deleteWorkflowExecution({ namespace: "default", workflowExecution: { workflowId } });
  await until(() =>
    handle.describe().then(
      () => false,
      ({ name }) => name === "WorkflowNotFoundError",
    ),
  );
}

/** A call that was started with no worker up, and whose workflow is gone. Then a worker comes. */
async function erased() {
  const site = await openSite();
  const ran: string[] = [];
  const { remote } = site.open(graphs.chain, ({ node }) => ran.push(node));
  await erase(site, (await remote.start({ text: "kept" })).workflowId);
  await site.startWorker(graphs);
  return { site, remote, ran };
}

/** A call whose client has died just before it would have started the workflow. */
async function unstarted() {
  const site = await openSite();
  const { remote, thread } = site.open(graphs.chain);
  let workflowId = "";
  const startWithDetails = ({ options }: any) => ((workflowId = options.workflowId), new Promise(() => {}));
  const client = await site.newClient({ client: { interceptors: { workflow: [{ startWithDetails }] } } });
  void client.graph(graphs.chain).start({}, { thread });
  await until(() => workflowId);
  await site.startWorker(graphs);
  return { site, remote };
}

test("attach runs nothing of a terminated workflow that has passed retention, and frees the thread", async () => {
  const { site, remote, ran } = await erased();
  expect(await failure(remote.attach())).toMatchObject({ code: "aborted", state: { text: "kept" } });
  expect([ran, await site.sql("SELECT FROM graphc_leases")]).toEqual([[], []]);
  expect(await remote.invoke(null)).toMatchObject({ log: ABC, text: "kept" });
});

test("the next call frees such a thread too", async () => {
  const { remote, ran } = await erased();
  expect([(await remote.invoke(null)).log, ran]).toEqual([ABC, ABC]);
});

test("attach starts the workflow of a call whose client died first, and no other call takes its thread", async () => {
  const { remote } = await unstarted();
  expect((await failure(remote.invoke({}))).code).toBe("thread-busy");
  expect((await remote.attach()).log).toEqual(ABC);
});

test("it does not when there has been time for a workflow to come and go", async () => {
  const { site, remote } = await unstarted();
  await site.sql("UPDATE graphc_leases SET lapses = now() - interval '1 hour'");
  expect(await failure(remote.attach())).toMatchObject({ code: "aborted", state: { log: [] } });
});

test("a client in another namespace neither ends a run nor starts it again", async () => {
  const site = await openSite();
  const { remote, thread } = site.open(graphs.chain);
  await remote.start({});
  const namespace = "elsewhere";
  const workflowExecutionRetentionPeriod = { seconds: 86_400 as never };
  await site.temporal.workflowService.registerNamespace({ namespace, workflowExecutionRetentionPeriod });
  const stranger = (await site.newClient({ namespace })).graph(graphs.chain).with({ thread });
  expect((await failure(stranger.attach())).message).toContain('is in the namespace "default"');
  expect((await failure(stranger.invoke({}))).code).toBe("thread-busy");
  await site.startWorker(graphs);
  expect((await remote.attach()).log).toEqual(ABC);
});

test("a client that waits while a dev server restarts gives its run a new workflow", async () => {
  const port = String(await freePort());
  const args = ["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port];
  const quiet = ["--dynamic-config-value", "frontend.enableServerVersionCheck=false"];
  const serve = () => startProcess([...args, ...quiet], `:${port}`, {}, findProgram());
  const server = await serve();
  const site = await openSite();
  const connection = { address: `127.0.0.1:${port}` };
  let looks = 0;
  const describe = async (input: unknown, next: (input: unknown) => Promise<unknown>) => (looks++, next(input));
  const client = await site.newClient({ connection, client: { interceptors: { workflow: [{ describe }] } } });
  const result = client.graph(graphs.chain).invoke({});
  await until(() => looks);
  await kill(server);
  await serve();
  const stop = await site.startWorker(graphs, { connection });
  expect((await result).log).toEqual(ABC);
  await stop();
});
