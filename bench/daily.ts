// What a person waits for many times a day. Each figure is a whole process, as a hook or an editor would start it.
import { match } from "node:assert";
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { inFolder, median, show, type Target } from "./measure.js";
import { CLI, env, makeProject, ROOT, timeCommands } from "./processes.js";

const EXAMPLES = fs.readdirSync(path.join(ROOT, "specs")).filter((name) => name.endsWith(".ts"));

/** The examples, and copies of them up to `count`. */
export function addSpecs(cwd: string, count: number): void {
  fs.cpSync(path.join(ROOT, "specs"), path.join(cwd, "specs"), { recursive: true });
  for (let at = EXAMPLES.length; at < count; at++) {
    const name = EXAMPLES[at % EXAMPLES.length]!;
    fs.copyFileSync(path.join(cwd, "specs", name), path.join(cwd, "specs", `copy-${at}-${name}`));
  }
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
    return show("watch rebuild", median(samples), "ms");
  } finally {
    child.kill();
  }
}

async function measure(cwd: string, count: number): Promise<Target[]> {
  console.log(`\nThe daily loop, ${count} specs`);
  makeProject(cwd);
  addSpecs(cwd, count);
  const forget = (): void => fs.rmSync(path.join(cwd, "node_modules/.cache"), { recursive: true, force: true });
  const [coldBuild] = timeCommands(cwd, 3, { "cold build": [CLI, "build"] }, forget);
  const [empty, check, drift] = timeCommands(cwd, 31, {
    "an empty module": ["empty.js"],
    "unchanged check": [CLI, "check"],
    "unchanged build --check": [CLI, "build", "--check"],
  });
  return [
    { what: `${count} specs: unchanged check ÷ Node`, value: check! / empty!, atMost: 2 },
    { what: `${count} specs: unchanged build --check ÷ Node`, value: drift! / empty!, atMost: 2 },
    { what: `${count} specs: watch rebuild ÷ cold build`, value: (await rebuild(cwd)) / coldBuild!, atMost: 0.1 },
  ];
}

export function daily(): Promise<Target[]> {
  return inFolder(async (folder) => {
    const few = await measure(path.join(folder, "examples"), EXAMPLES.length);
    return [...few, ...(await measure(path.join(folder, "hundred"), 100))];
  });
}
