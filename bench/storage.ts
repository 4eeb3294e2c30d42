// A long conversation in SQLite: what it takes on disk with its full history, and what a step costs at its end.
import fs from "node:fs";
import path from "node:path";
import { start, type Started } from "./contender.js";
import type * as Measures from "./contenders/thread/measures.js";
import { figure, inFolder, inTurns } from "./measure.js";
import { installPeers } from "./peers.js";
import { goal, table } from "./tables.js";

const HISTORY = 1000;
const STEPS = 50;

/** Makes a thread in a new process, and leaves it open there. */
async function filled(
  library: Measures.Library,
  file: string,
  length: number,
): Promise<{ child: Started<typeof Measures>; megabytes: number }> {
  const child = await start<typeof Measures>("contenders/thread/measures.js");
  await child.call("open", library, file, 0);
  await child.call("steps", length);
  await child.call("close");
  const sizes = [file, `${file}-wal`].map((part) => fs.statSync(part, { throwIfNoEntry: false })?.size ?? 0);
  await child.call("open", library, file, length);
  await child.call("checkSaved");
  return { child, megabytes: (sizes[0]! + sizes[1]!) / 1e6 };
}

export function storage(): Promise<void> {
  installPeers();
  return inFolder(async (folder) => {
    const long = await filled("graphc", path.join(folder, "long.db"), 10 * HISTORY);
    await long.child.stop();
    const all = [];
    for (const library of ["graphc", "langgraph", "deltas"] as const)
      all.push(await filled(library, path.join(folder, `${library}.db`), HISTORY));
    const times = await inTurns(all, 5, ({ child }) => child.call("steps", STEPS));
    for (const { child } of all) await child.stop();
    const sizes = all.map(({ megabytes }) => megabytes);
    const [step = 0, ...peers] = times;
    await table("storage", [
      ["Measure", "graphc", "LangGraph.js", "with its delta channel", "Target"],
      [
        "on disk, 1,000 messages",
        ...sizes.map((size) => figure(size, "MB")),
        goal({ what: "MB", value: sizes[0]!, atMost: 2.5 }),
      ],
      [
        "on disk, 10,000 messages",
        figure(long.megabytes, "MB"),
        "",
        "",
        goal({ what: "÷ at 1,000", value: long.megabytes / sizes[0]!, atMost: 11 }),
      ],
      [
        "a step, after 1,000 messages",
        ...times.map((time) => figure(time, "ms")),
        goal({ what: "LangGraph's best ÷ graphc", value: Math.min(...peers) / step, atLeast: 5 }),
      ],
    ]);
  });
}
