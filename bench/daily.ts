// What a person waits for many times a day. Each figure is a whole process, as a hook or an editor would start it.
import { match } from "node:assert";
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { figure, inFolder, median } from "./measure.js";
import { CLI, env, makeProject, ROOT, timeCommands } from "./processes.js";
import { goal, table } from "./tables.js";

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
    return median(samples);
  } finally {
    child.kill();
  }
}

export function daily(): Promise<void> {
  return inFolder(async (cwd) => {
    makeProject(cwd);
    addSpecs(cwd, 100);
    const [cold = 0] = timeCommands(cwd, 1, { build: [CLI, "build"] });
    const [empty = 0, check = 0, drift = 0] = timeCommands(cwd, 31, {
      empty: ["empty.js"],
      check: [CLI, "check"],
      drift: [CLI, "build", "--check"],
    });
    const watched = await rebuild(cwd);
    const overEmpty = (time: number): string => goal({ what: "÷ an empty Node", value: time / empty, atMost: 2 });
    await table("daily", [
      ["In a project of 100 specs", "Time", "Target"],
      ["`check`, when nothing has changed", figure(check, "ms"), overEmpty(check)],
      ["`build --check`, when nothing has changed", figure(drift, "ms"), overEmpty(drift)],
      [
        "a rebuild in `--watch`, after one edit",
        figure(watched, "ms"),
        goal({ what: "÷ the first build", value: watched / cold, atMost: 0.1 }),
      ],
    ]);
  });
}
