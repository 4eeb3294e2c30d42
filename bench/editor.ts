// What a person waits for in an editor: a real `graphc lsp`, spoken to over its standard input and output.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { startEditor, until, type Editor } from "../test/lsp/client.js";
import { ENDLESS, LOOP, TSCONFIG } from "../test/lsp/samples.js";
import { addSpecs } from "./daily.js";
import { figure, inFolder, median } from "./measure.js";
import { makeProject, ROOT } from "./processes.js";
import { goal, table } from "./tables.js";

const EDITS = 500;

/** Has the server say how large its heap is after a collection, whenever it gets a signal. */
const PROBE = 'process.on("SIGUSR2", () => (gc(), gc(), console.error(process.memoryUsage().heapUsed)));';

/** From an edit until the diagnostics of that very text have come. */
async function timeEdit(editor: Editor, name: string, text: string, ...codes: string[]): Promise<number> {
  const [start, rounds] = [performance.now(), editor.refreshes()];
  editor.type(name, text);
  await editor.shows(name, ...codes);
  const taken = performance.now() - start;
  await until(() => editor.refreshes() > rounds);
  return taken;
}

async function latency(cwd: string): Promise<string[][]> {
  makeProject(cwd);
  addSpecs(cwd, 100);
  const examples = fs.readdirSync(path.join(ROOT, "specs")).filter((name) => name.endsWith(".ts"));
  const editor = await startEditor(cwd);
  try {
    const loop = "specs/review-loop.ts";
    const sound = editor.textOf(loop);
    const opening = await timeEdit(editor, loop, sound);
    const faults = [];
    for (let round = 0; round < 11; round++) {
      faults.push(await timeEdit(editor, loop, sound.replace("s.iterations >= 3 || ", ""), "unbounded-loop"));
      faults.push(await timeEdit(editor, loop, sound));
    }
    const bySpec = [];
    for (const name of examples.map((one) => `specs/${one}`)) {
      const samples = [];
      for (let round = 0; round < 4; round++) samples.push(await timeEdit(editor, name, `${editor.textOf(name)}\n`));
      bySpec.push(median(samples.slice(1)));
    }
    const row = (what: string, value: number): string[] => [
      what,
      figure(value, "ms"),
      goal({ what: "ms", value, atMost: 300 }),
    ];
    return [
      ["opening the first spec", figure(opening, "ms")],
      row("making or mending a fault in a small spec", median(faults)),
      row("an edit of the median example", median(bySpec)),
      row("an edit of the slowest example", Math.max(...bySpec)),
    ];
  } finally {
    await editor.stop();
  }
}

/** The resident kilobytes of a process's children. */
function residentUnder(parent: number): number {
  const lines = execFileSync("ps", ["-A", "-o", "ppid=,rss="], { encoding: "utf8" }).trim().split("\n");
  const rows = lines.map((line) => line.trim().split(/\s+/).map(Number));
  return rows.reduce((sum, [ppid, size]) => sum + (ppid === parent ? size! : 0), 0);
}

/** The specs are small, so that the edits take little time and a leak stands out. */
async function heap(cwd: string): Promise<string[][]> {
  makeProject(cwd);
  fs.writeFileSync(path.join(cwd, "tsconfig.json"), TSCONFIG);
  fs.writeFileSync(path.join(cwd, "probe.js"), PROBE);
  const names = Array.from({ length: 10 }, (_, at) => `specs/loop-${at}.ts`);
  const editor = await startEditor(cwd, {}, [
    "--expose-gc",
    "--import",
    pathToFileURL(path.join(cwd, "probe.js")).href,
  ]);
  try {
    const [sizes, residents]: [number[], number[]] = [[], []];
    for (let edit = 1; edit <= EDITS; edit++) {
      const name = names[Math.floor(edit / 2) % names.length]!;
      const [text, ...codes] = edit % 2 ? [LOOP] : [ENDLESS, "unbounded-loop"];
      await timeEdit(editor, name, text.replaceAll("review", `review${edit}`), ...codes);
      await editor.request("textDocument/hover", editor.at(name, 'start: "|write'));
      if (edit % (EDITS / 2) !== 0) continue;
      editor.server.kill("SIGUSR2");
      sizes.push(Number(await until(() => editor.errors.pop())) / 1e6);
      residents.push(residentUnder(editor.server.pid!) / 1000);
    }
    const row = (what: string, [early = 0, late = 0]: number[], atMost: number): string[] => [
      `${what}, after ${EDITS} edits of small specs`,
      figure(late, "MB"),
      goal({ what: `÷ after ${EDITS / 2}`, value: late / early, atMost }),
    ];
    return [row("the server's heap", sizes, 1.1), row("TypeScript's process", residents, 1.25)];
  } finally {
    await editor.stop();
  }
}

export function editor(): Promise<void> {
  return inFolder(async (folder) =>
    table("editor", [
      ["In an editor", "Figure", "Target"],
      ...(await latency(path.join(folder, "hundred"))),
      ...(await heap(path.join(folder, "small"))),
    ]),
  );
}
