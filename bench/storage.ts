// What a long thread takes on disk, with its full history.
import { deepStrictEqual } from "node:assert";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { sqliteCheckpointer } from "graphc/sqlite";
import chat from "./generated/chat.js";
import { median, type Target } from "./measure.js";

/** 1,024 characters that no compression would help with. */
function say(turn: number): string {
  return createHash("shake256", { outputLength: 768 }).update(String(turn)).digest("base64");
}

async function measure(folder: string, turns: number): Promise<{ megabytes: number; loadMs: number }> {
  const file = path.join(folder, `${turns}.db`);
  const checkpointer = await sqliteCheckpointer(file);
  const graph = chat.with({ checkpointer, thread: crypto.randomUUID(), context: { say } });
  const { messages } = await graph.invoke({ turns });
  const loads: number[] = [];
  for (let round = 0; round < 5; round++) {
    const start = performance.now();
    const saved = await graph.getState();
    loads.push(performance.now() - start);
    deepStrictEqual(saved?.values.messages, messages, "the thread does not hold the result");
  }
  // Each checkpoint is read as a whole state, so the history is sampled and not walked.
  for (let turn = 0; turn <= turns; turn += turns / 50) {
    const earlier = await graph.getState({ checkpoint: String(turn + 1) });
    deepStrictEqual(earlier?.values.messages.length, turn, "the history has a gap");
  }
  await checkpointer.close();
  const bytes = [file, `${file}-wal`].reduce(
    (sum, part) => sum + (fs.statSync(part, { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
  return { megabytes: bytes / 1e6, loadMs: median(loads) };
}

export async function storage(): Promise<Target[]> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "graphc-bench-"));
  try {
    const [short, long] = [await measure(folder, 1000), await measure(folder, 10_000)];
    console.log("\nA thread in SQLite whose steps each add a 1 kB message");
    return [
      { what: "1,000 steps, MB", value: short.megabytes, atMost: 2.5 },
      { what: "10,000 steps, MB", value: long.megabytes },
      { what: "size at 10,000 ÷ at 1,000", value: long.megabytes / short.megabytes, atMost: 11 },
      { what: "time to load at 10,000 ÷ at 1,000", value: long.loadMs / short.loadMs },
    ];
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
