// What a thread holds beside its state: the writes of a step that has not ended, and where its runs began.
import { updatesOf } from "../../engine/commit.js";
import type { Frame } from "../../engine/frame.js";
import type { Values } from "../../engine/machine.js";
import { hasBegun, type Document } from "../../threads/document.js";
import { NEWEST, type Log } from "../../threads/log.js";

export interface PendingWrite {
  /** The subgraph nodes around the node that wrote it. */
  path: readonly string[];
  update: Values;
}

/** In the order in which they will reach the state. The writes of a `run.call` never will. */
export function pendingWrites({ tasks }: Frame, path: readonly string[] = []): PendingWrite[] {
  return tasks.flatMap((task) => {
    if (task.status === "done") return task.failure ? [] : updatesOf(task).map((update) => ({ path, update }));
    return (task.children ?? []).flatMap((child) => {
      if (child.call && (!child.inline || child.call.displaced)) return [];
      const inner = child.inline ? path : [...path, task.node];
      return [...(child.updates ?? []).map((update) => ({ path: inner, update })), ...pendingWrites(child, inner)];
    });
  });
}

/** The checkpoints that hold a run's input and none of its work, newest first. The history does not list them all. */
export async function* runStarts(log: Log): AsyncGenerator<string, void> {
  for await (const row of log.history(NEWEST)) {
    if (row.entry.kind === "progress") continue;
    const { frame, status } = (await row.document()) as Document;
    const isFirst = frame.step === Number(frame.tasks.length > 0);
    if (isFirst && status !== "paused" && !frame.tasks.some(hasBegun)) yield String(row.seq);
  }
}
