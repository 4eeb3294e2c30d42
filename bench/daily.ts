// What a person waits for many times a day. Each figure is a whole process, as a hook or an editor would start it.
import { match, strictEqual } from "node:assert";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { figure, median, type Target } from "./measure.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const CLI = path.join(ROOT, "dist/compiler/cli/main.js");
const TSC = path.join(ROOT, "node_modules/typescript-6/bin/tsc");
const EXAMPLES = fs.readdirSync(path.join(ROOT, "specs")).filter((name) => name.endsWith(".ts"));

// Extra certificates would add to every start of Node, and so flatter the ratios.
const { NODE_EXTRA_CA_CERTS: _certificates, NODE_OPTIONS: _options, ...inherited } = process.env;
const env = { ...inherited, NO_COLOR: "1", NODE_DISABLE_COMPILE_CACHE: "1" };

/** The examples, and copies of them up to `count`. */
function makeProject(cwd: string, count: number): void {
  fs.cpSync(path.join(ROOT, "specs"), path.join(cwd, "specs"), { recursive: true });
  for (let at = EXAMPLES.length; at < count; at++) {
    const name = EXAMPLES[at % EXAMPLES.length]!;
    fs.copyFileSync(path.join(cwd, "specs", name), path.join(cwd, "specs", `copy-${at}-${name}`));
  }
  const compilerOptions = { module: "nodenext", lib: ["es2023"], types: ["node"], strict: true, skipLibCheck: true };
  fs.writeFileSync(path.join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["specs"] }));
  fs.writeFileSync(path.join(cwd, "package.json"), '{ "type": "module" }');
  fs.copyFileSync(path.join(ROOT, "package-lock.json"), path.join(cwd, "package-lock.json"));
  fs.mkdirSync(path.join(cwd, "node_modules"));
  fs.symlinkSync(ROOT, path.join(cwd, "node_modules/graphc"));
  for (const name of fs.readdirSync(path.join(ROOT, "node_modules")).filter((one) => !one.startsWith(".")))
    fs.symlinkSync(path.join(ROOT, "node_modules", name), path.join(cwd, "node_modules", name));
}

/** The median milliseconds of each command. They take turns, so that a slow spell of the machine hits them all. */
function time(cwd: string, rounds: number, commands: Record<string, string[]>, before = (): void => {}): number[] {
  const samples = Array.from({ length: rounds }, () =>
    Object.entries(commands).map(([name, args]) => {
      before();
      const start = performance.now();
      const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, encoding: "utf8" });
      strictEqual(status, 0, `${name} failed:\n${stdout}${stderr}`);
      return performance.now() - start;
    }),
  );
  return Object.keys(commands).map((name, index) => show(name, median(samples.map((round) => round[index]!))));
}

function show(name: string, milliseconds: number): number {
  console.log(`  ${name.padEnd(44)}${figure(milliseconds).padStart(10)} ms`);
  return milliseconds;
}

/** From saving a spec with a new field until its module has been written. */
async function rebuild(cwd: string): Promise<number> {
  const child = spawn(process.execPath, [CLI, "build", "--watch"], { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const built = async (): Promise<void> => {
    for (let line = await lines.next(); !line.done; line = await lines.next())
      if (line.value.includes("watching for changes")) return;
    throw new Error("the watcher has ended");
  };
  const read = (name: string): string => fs.readFileSync(path.join(cwd, "specs", name), "utf8");
  const edited = EXAMPLES.filter((name) => read(name).includes("state({"));
  try {
    await built();
    const samples = [];
    for (let round = 0; round < 15; round++) {
      await sleep(300);
      const name = edited[round % edited.length]!;
      const spec = path.join(cwd, "specs", name);
      const field = `state({ added${round}: sum${round}(),`;
      const text = `import { sum as sum${round} } from "graphc";\n${read(name).replace("state({", field)}`;
      const start = performance.now();
      fs.writeFileSync(spec, text);
      await built();
      samples.push(performance.now() - start);
      match(fs.readFileSync(path.join(cwd, "generated", name), "utf8"), new RegExp(`added${round}\\b`));
    }
    return show("watch rebuild", median(samples));
  } finally {
    child.kill();
  }
}

async function measure(cwd: string, count: number): Promise<Target[]> {
  console.log(`\nThe daily loop, ${count} specs`);
  makeProject(cwd, count);
  const forget = (): void => fs.rmSync(path.join(cwd, "node_modules/.cache"), { recursive: true, force: true });
  const [tsc, coldCheck, coldBuild] = time(
    cwd,
    3,
    { "tsc --noEmit": [TSC, "--noEmit"], "cold check": [CLI, "check"], "cold build": [CLI, "build"] },
    forget,
  );
  const [empty, check, drift] = time(cwd, 31, {
    "empty Node start": ["-e", ""],
    "unchanged check": [CLI, "check"],
    "unchanged build --check": [CLI, "build", "--check"],
  });
  return [
    { what: `${count} specs: unchanged check / Node`, value: check! / empty!, atMost: 2 },
    { what: `${count} specs: unchanged build --check / Node`, value: drift! / empty!, atMost: 2 },
    { what: `${count} specs: cold check / tsc`, value: coldCheck! / tsc!, atMost: 1.5 },
    { what: `${count} specs: watch rebuild / cold build`, value: (await rebuild(cwd)) / coldBuild!, atMost: 0.1 },
  ];
}

export async function daily(): Promise<Target[]> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "graphc-bench-"));
  try {
    const few = await measure(path.join(folder, "examples"), EXAMPLES.length);
    return [...few, ...(await measure(path.join(folder, "hundred"), 100))];
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
