// Projects in temporary folders, and the timing of whole processes in them.
import { strictEqual } from "node:assert";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { median, show } from "./measure.js";

export const ROOT = path.dirname(import.meta.dirname);
export const TSC = path.join(ROOT, "node_modules/typescript/bin/tsc");
export const CLI = path.join(ROOT, "dist/compiler/tools/cli/main.js");

// Extra certificates would add to every start of Node, and so flatter the ratios.
const { NODE_EXTRA_CA_CERTS: _certificates, NODE_OPTIONS: _options, ...inherited } = process.env;
export const env = { ...inherited, NO_COLOR: "1", NODE_DISABLE_COMPILE_CACHE: "1" };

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

/** The median milliseconds of each command. They take turns, so that a slow spell of the machine hits them all. */
export function timeCommands(
  cwd: string,
  rounds: number,
  commands: Record<string, string[]>,
  before = (): void => {},
): number[] {
  const samples = Array.from({ length: rounds }, () =>
    Object.entries(commands).map(([name, args]) => {
      before();
      const start = performance.now();
      const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, encoding: "utf8" });
      strictEqual(status, 0, `${name} failed:\n${stdout}${stderr}`);
      return performance.now() - start;
    }),
  );
  return Object.keys(commands).map((name, index) => show(name, median(samples.map((round) => round[index]!)), "ms"));
}
