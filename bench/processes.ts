// Projects in temporary folders, and the timing of whole processes in them.
import { strictEqual } from "node:assert";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { median } from "./measure.js";

export const ROOT = path.dirname(import.meta.dirname);
export const TSC = path.join(ROOT, "node_modules/typescript/bin/tsc");
export const CLI = path.join(ROOT, "dist/compiler/tools/cli/main.js");

// Extra certificates would add to every start of Node, and so flatter the ratios.
const { NODE_EXTRA_CA_CERTS: _certificates, NODE_OPTIONS: _options, ...inherited } = process.env;
const NO_TELEMETRY = {
  MASTRA_TELEMETRY_DISABLED: "1",
  MASTRA_OFFLINE: "1",
  LANGSMITH_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
};
export const env: NodeJS.ProcessEnv = { ...inherited, ...NO_TELEMETRY, NO_COLOR: "1", NODE_DISABLE_COMPILE_CACHE: "1" };

/** A project that has this graphc and its packages installed. */
export function makeProject(cwd: string, include = ["specs"]): void {
  fs.mkdirSync(path.join(cwd, "node_modules"), { recursive: true });
  const compilerOptions = {
    module: "nodenext",
    lib: ["es2023"],
    types: ["node"],
    strict: true,
    skipLibCheck: true,
    noEmit: true,
  };
  fs.writeFileSync(path.join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, include }));
  fs.writeFileSync(path.join(cwd, "package.json"), '{ "type": "module" }');
  fs.writeFileSync(path.join(cwd, "empty.js"), "");
  fs.copyFileSync(path.join(ROOT, "package-lock.json"), path.join(cwd, "package-lock.json"));
  fs.symlinkSync(ROOT, path.join(cwd, "node_modules/graphc"));
  for (const name of fs.readdirSync(path.join(ROOT, "node_modules")).filter((one) => !one.startsWith(".")))
    fs.symlinkSync(path.join(ROOT, "node_modules", name), path.join(cwd, "node_modules", name));
}

interface Timing {
  /** Runs before each command, and is not timed. */
  before?: () => void;
  /** A command that has run 5 times, and for this many milliseconds in all, sits the other rounds out. */
  enough?: number;
}

/** The median milliseconds of each command. They take turns, so that a slow spell of the machine hits them all. */
export function timeCommands(
  cwd: string,
  rounds: number,
  commands: Record<string, string[]>,
  { before, enough = Infinity }: Timing = {},
): number[] {
  const all = Object.entries(commands).map(([name, args]) => ({ name, args, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { name, args, times } of all) {
      if (round >= 5 && times.reduce((sum, time) => sum + time) > enough) continue;
      before?.();
      const start = performance.now();
      const { status, stdout, stderr } = spawnSync(process.execPath, args, {
        cwd,
        env,
        encoding: "utf8",
        maxBuffer: Infinity,
      });
      times.push(performance.now() - start);
      strictEqual(status, 0, `${name} failed:\n${(stdout + stderr).slice(-4000)}`);
    }
  }
  return all.map(({ times }) => median(times));
}
