// Puts what tasks have saved into the document of their thread. This needs no graph, and runs no code of the user's.
import { frameAt } from "../../engine/features/transition.js";
import type { Document, SavedFrame } from "../../threads/document.js";
import type { TemporalRecords, TaskResult, NumberedStep } from "./records.js";

/** A copy of `frame` in which the one at `path` has other tasks. */
function withTasks(frame: SavedFrame, [name, ...rest]: readonly string[], tasks: SavedFrame["tasks"]): SavedFrame {
  if (name === undefined) return { ...frame, tasks };
  const children = [withTasks(frameAt(frame, [name]), rest, tasks)];
  return { ...frame, tasks: frame.tasks.map((task) => (task.node === name ? { ...task, children } : task)) };
}

/** The document with the tasks of `step` as they were last saved, and their outcomes as one. */
export async function gather(
  records: TemporalRecords,
  call: string,
  step: NumberedStep,
  document: Document,
): Promise<{ document: Document; outcome: TaskResult }> {
  const tasks = [...frameAt(document.frame, step.path).tasks];
  const outcome: TaskResult = {};
  for (const { task, place, rows, outcome: sealed } of await records.storage.tasks(call, step)) {
    const saved = (await records.logOf(call, task, rows).load())!.document as Document;
    tasks[place] = saved.frame.tasks[0]!;
    const own = sealed ? await records.unseal<TaskResult>(sealed, `outcome ${call} ${task}`) : {};
    outcome.error ??= own.error;
    outcome.refusal ??= own.refusal;
    outcome.hasWorked ||= own.hasWorked;
  }
  return { document: { ...document, frame: withTasks(document.frame, step.path, tasks) }, outcome };
}
