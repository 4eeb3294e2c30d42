// Kills a real process before each of its saves in turn, and in the node that pays.
import fs from "node:fs";
import path from "node:path";
import { resume } from "graphc";
import { sqliteStorage } from "graphc/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { script } from "../durability/support.js";
import { buildGraphs, temporaryFolder } from "../support/project.js";
import { asked, expectRefusal, payment, threadOn } from "./support.js";

const { graphs, folder } = await buildGraphs({ plain: payment() });
const start = script(
  folder,
  "worker",
  `import graph from "./generated/plain.js";
  import { resume } from "graphc";
  const real = await connect();
  let events = 0;
  const event = () => ++events === given.doom && process.kill(process.pid, "SIGKILL");
  const write = (...args) => (args[3].length > 0 && event(), real.write(...args));
  const checkpointer = createCheckpointer({ ...real, write }, { leaseMs: 1 });
  const on = (node) => node === "pay" && (fs.appendFileSync(given.log, "pay"), event());
  await graph.invoke(resume(true), { thread: given.thread, checkpointer, context: { on } });`,
);

async function killedAt(doom: number) {
  const [address, log] = ["threads.db", "log"].map((name) => path.join(temporaryFolder(), name)) as [string, string];
  const storage = await sqliteStorage(address);
  onTestFinished(() => storage.close());
  const thread = threadOn(graphs.plain, storage);
  await thread.invoke({ amount: 10 });
  expect(await start({ backend: "sqlite", address, log, doom, thread: thread.id }).ended).toBe("SIGKILL");
  return { thread, hasPaid: fs.existsSync(log) };
}

// The saves are of the answer, of the step that pays, of the start of its node, and of the end. The fourth event is the payment.
test.each([1, 2, 3, 4, 5])(
  "after a kill at event %i, an edit and a branch get no payment from the old answer",
  async (doom) => {
    const { thread, hasPaid } = await killedAt(doom);
    expect(hasPaid).toBe(doom >= 4);
    const { checkpoint } = await thread.state();
    await thread.edit({ amount: 99 });
    if (doom < 3) expect(asked(await thread.invoke(null))).toEqual(["Pay 99?"]);
    else await expectRefusal(thread.invoke(null), "pay", "updateState");
    expect(thread.paid()).toEqual([]);
    for (let row = Number(checkpoint); row > 0; row--)
      await thread.invoke(null, { checkpoint: String(row) }).catch((error) => expect(error.code).toBe("rule"));
    expect(thread.paid()).toEqual(doom === 1 || hasPaid ? [] : [10]);
  },
);

test.each([1, 3, 4])("after a kill at event %i, the run goes on with its approval", async (doom) => {
  const { thread } = await killedAt(doom);
  await thread.invoke(doom === 1 ? resume(true) : null);
  expect(thread.paid()).toEqual([10]);
});
