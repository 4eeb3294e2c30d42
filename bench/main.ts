// `npm run bench`, or `npm run bench -- NAME…` for some of it. It fails if a figure misses its target.
import { spawnSync } from "node:child_process";
import os from "node:os";
import { judge, type Target } from "./measure.js";

const SUITES: Record<string, () => Promise<Target[]>> = {
  sequential: async () => (await import("./sequential.js")).sequential(),
  "fan-out": async () => (await import("./fan-out.js")).fanOuts(),
  agent: async () => (await import("./agent.js")).toolAgent(),
  storage: async () => (await import("./storage.js")).storage(),
  saving: async () => (await import("./saving.js")).saving(),
  weight: async () => (await import("./weight.js")).weight(),
  memory: async () => (await import("./memory.js")).memory(),
  types: async () => (await import("./types.js")).types(),
  hosts: async () => (await import("./hosts.js")).hosts(),
  serving: async () => (await import("./serving.js")).serving(),
  finding: async () => (await import("./finding.js")).finding(),
  analysis: async () => (await import("./analysis.js")).analysis(),
  large: async () => (await import("./large.js")).large(),
  checking: async () => (await import("./checking.js")).checking(),
  editor: async () => (await import("./editor.js")).editor(),
  daily: async () => (await import("./daily.js")).daily(),
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(SUITES, name));
if (unknown !== undefined)
  throw new Error(`There is no benchmark named ${unknown}; there are ${Object.keys(SUITES).join(", ")}`);

// Each suite has a process of its own, so that its figures do not hang on which others have run.
if (globalThis.gc && asked.length === 1) {
  if (!judge(await SUITES[asked[0]!]!())) process.exitCode = 1;
} else {
  console.log(`Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`);
  for (const name of asked.length > 0 ? asked : Object.keys(SUITES)) {
    const args = [...process.execArgv, "--expose-gc", import.meta.filename, name];
    if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
  }
}
