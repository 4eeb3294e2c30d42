// Puts what tasks have saved into the document of their thread. This needs no graph, and runs no code of the user's.
import type { Document, SavedFrame } from "../../threads/document.js";
import type { Ledger, Outcome, Stand } from "./ledger.js";

interface Nested<Frame> {
  tasks: { node: string; children?: Frame[] | undefined }[];
  call?: unknown;
}

/** The frame of the subgraph at `path`, saved or not. */
export function frameAt<Frame extends Nested<Frame>>(root: Frame, path: readonly string[]): Frame {
  return path.reduce(
    (frame, name) => frame.tasks.find(({ node }) => node === name)!.children!.find(({ call }) => !call)!,
    root,
  );
}

/** A copy of `frame` in which the one at `path` has other tasks. */
function withTasks(frame: SavedFrame, [name, ...rest]: readonly string[], tasks: SavedFrame["tasks"]): SavedFrame {
  if (name === undefined) return { ...frame, tasks };
  const children = [withTasks(frameAt(frame, [name]), rest, tasks)];
  return { ...frame, tasks: frame.tasks.map((task) => (task.node === name ? { ...task, children } : task)) };
}

/** The document with the tasks of `stand` as they were last saved, and their outcomes as one. */
export async function gather(
  ledger: Ledger,
  call: string,
  stand: Stand,
  document: Document,
): Promise<{ document: Document; outcome: Outcome }> {
  const tasks = [...frameAt(document.frame, stand.path).tasks];
  const outcome: Outcome = {};
  for (const { task, place, rows, outcome: sealed } of await ledger.tables.tasks(call, stand)) {
    const saved = (await ledger.logOf(call, task, rows).load())!.document as Document;
    tasks[place] = saved.frame.tasks[0]!;
    const own = sealed ? await ledger.unseal<Outcome>(sealed, `outcome ${call} ${task}`) : {};
    outcome.error ??= own.error;
    outcome.refusal ??= own.refusal;
    outcome.hasWorked ||= own.hasWorked;
  }
  return { document: { ...document, frame: withTasks(document.frame, stand.path, tasks) }, outcome };
}
