// A worker in a process of its own. Nodes note each thing that they do in a file, and act by the name of their thread.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { postgresCheckpointer } from "graphc/postgres";
import { createWorker } from "graphc/temporal";

const { folder, names, url, leaseMs, workflowBundle, dieAfter, ...place } = JSON.parse(process.argv[2]);
const note = (run, what) => fs.appendFileSync(`${folder}/${run.thread}.log`, `${process.pid} ${what}\n`);
const flag = async (run, name) => {
  while (!fs.existsSync(`${folder}/${run.thread}.${name}`)) await sleep(20, undefined, { signal: run.signal });
};

const HOOKS = {
  plain: (run, n = "") => note(run, run.node + n),
  // The first half finishes, and the second waits with its `once` saved.
  async wide(run, n) {
    if (run.node !== "item") return;
    await run.once("pay", () => note(run, `paid ${n}`));
    note(run, `began ${n}`);
    if (n % 2) await flag(run, "go");
  },
  // The fourth request of the thread never ends.
  spend(run) {
    const request = () => {
      note(run, "request");
      return fs.readFileSync(`${folder}/${run.thread}.log`, "utf8").match(/\n/g).length === 4 && flag(run, "never");
    };
    return run.spend("fake", request, () => ({ inputTokens: 10, outputTokens: 0 }));
  },
  ask(run) {
    note(run, run.node);
    if (run.node === "b") note(run, run.interrupt("?"));
  },
  deadly(run, what = run.node) {
    note(run, what);
    if (what === "router" && !fs.existsSync(`${folder}/${run.thread}.mended`)) process.kill(process.pid, "SIGKILL");
  },
  async zombie(run) {
    if (run.node !== "a") return {};
    const first = await run.once("first", () => process.pid);
    note(run, "began");
    // This wait ignores the signal, as a careless node would.
    while (!fs.existsSync(`${folder}/${run.thread}.${process.pid}`)) await sleep(5);
    try {
      return { log: [`${first} ${await run.once("second", () => process.pid)} ${process.pid}`] };
    } finally {
      note(run, "ended");
    }
  },
};

const dying = ({ info }) => ({
  inbound: {
    async execute(input, next) {
      const result = await next(input);
      if (info.activityType === dieAfter) process.kill(process.pid, "SIGKILL");
      return result;
    },
  },
});

const load = async (name) => (await import(pathToFileURL(`${folder}/generated/${name}.js`))).default;
const worker = await createWorker({
  ...place,
  graphs: await Promise.all(names.map(load)),
  checkpointer: await postgresCheckpointer(url, { leaseMs }),
  context: ({ thread }) => ({ on: HOOKS[thread.split("-")[0]] }),
  worker: {
    workflowBundle,
    shutdownGraceTime: 100,
    stickyQueueScheduleToStartTimeout: 1000,
    interceptors: { activity: [dying] },
  },
});
const running = worker.run();
console.log("ready");
await running;
process.exit();
