// `npm run bench`, or `npm run bench -- NAME…` for some of it. `--write` puts the figures in the manual and the README.
// It fails if a figure misses its target.
import { spawnSync } from "node:child_process";
import os from "node:os";
import { parseArgs } from "node:util";
import { headline } from "./headline.js";
import { versionOf } from "./peers.js";
import { MISSED, table } from "./tables.js";

// In the order of the page.
const SUITES: Record<string, () => Promise<void>> = {
  checking: async () => (await import("./checking.js")).checking(),
  large: async () => (await import("./large.js")).large(),
  daily: async () => (await import("./daily.js")).daily(),
  editor: async () => (await import("./editor.js")).editor(),
  types: async () => (await import("./types.js")).types(),
  turns: async () => (await import("./turns.js")).turns(),
  storage: async () => (await import("./storage.js")).storage(),
  finding: async () => (await import("./finding.js")).finding(),
  serving: async () => (await import("./serving.js")).serving(),
  weight: async () => (await import("./weight.js")).weight(),
  sequential: async () => (await import("./sequential.js")).sequential(),
  "fan-out": async () => (await import("./fan-out.js")).fanOuts(),
  memory: async () => (await import("./memory.js")).memory(),
  agent: async () => (await import("./agent.js")).toolAgent(),
  hosts: async () => (await import("./hosts.js")).hosts(),
  saving: async () => (await import("./saving.js")).saving(),
  analysis: async () => (await import("./analysis.js")).analysis(),
};

const { positionals: asked, values } = parseArgs({ allowPositionals: true, options: { write: { type: "boolean" } } });
const unknown = asked.find((name) => !Object.hasOwn(SUITES, name));
if (unknown !== undefined)
  throw new Error(`There is no benchmark named ${unknown}; there are ${Object.keys(SUITES).join(", ")}`);

function setting(): Promise<void> {
  const packages = ["@langchain/langgraph", "@langchain/core", "@mastra/core", "ai", "xstate", "typescript"];
  return table("setting", [
    ["Measured with", "Version"],
    [`${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`],
    ["Node", process.versions.node],
    ...packages.map((name) => [`\`${name}\``, versionOf(name)]),
  ]);
}

// Each suite has a process of its own, so that its figures do not hang on which others have run.
if (globalThis.gc && asked.length === 1) {
  await SUITES[asked[0]!]!();
} else {
  await setting();
  const broken: string[] = [];
  for (const name of asked.length > 0 ? asked : Object.keys(SUITES)) {
    const start = performance.now();
    const args = [...process.execArgv, "--expose-gc", import.meta.filename, name, ...(values.write ? ["--write"] : [])];
    const { status } = spawnSync(process.execPath, args, { stdio: "inherit" });
    if (status !== 0) process.exitCode = 1;
    if (status !== 0 && status !== MISSED) broken.push(name);
    console.log(`\n${name} took ${Math.round((performance.now() - start) / 1000)} s`);
  }
  if (values.write) await headline();
  console.log(`\nAll took ${(performance.now() / 60_000).toFixed(1)} minutes`);
  if (broken.length > 0) console.error(`These did not finish, so their figures are not new: ${broken.join(", ")}`);
}
