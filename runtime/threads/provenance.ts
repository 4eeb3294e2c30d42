// When an answer still holds for a question that has come out differently: only if the compiler has seen that the difference
// cannot matter, and neither the build nor the state has changed since the asking.
import type { Attempt } from "../engine/attempt.js";
import type { CallMark, Frame, Provenance, Task } from "../engine/frame.js";
import type { Machine } from "../engine/machine.js";
import { crc32, utf8 } from "../saving/bytes.js";

const builds = new WeakMap<object, number>();

export function buildOf({ byOrder }: Machine, node: string): number | undefined {
  if (!byOrder || !Object.hasOwn(byOrder, node)) return undefined;
  const marks = byOrder[node]!;
  const [build, fn] = marks;
  if (!builds.has(marks)) builds.set(marks, crc32(utf8(build + (typeof fn === "function" ? String(fn) : ""))));
  return builds.get(marks);
}

export function holdsByOrder(machine: Machine, node: string, { build, edited }: Provenance): boolean {
  if (edited) return false;
  return machine.byOrder === undefined || (build !== undefined && build === buildOf(machine, node));
}

/** Whether a saved `run.call` may stand for one with another input. That repeats no work, but must not mislead a question. */
export function standsForAnother({ execution: { machine }, node, task }: Attempt, call: CallMark): boolean {
  if (call.hasAsked) return !call.displaced && holdsByOrder(machine, node, call);
  const isAsking = task!.asked !== undefined || task!.answers !== undefined;
  return !(call.edited && isAsking) && !machine.byInput?.includes(node);
}

/** The tasks that read a frame's state: its own, and their parts. A subgraph has a state of its own. */
function readersOf({ tasks }: Frame): Task[] {
  return tasks.flatMap((task) => [task, ...(task.children ?? []).filter(({ inline }) => inline).flatMap(readersOf)]);
}

export function markEdited(frame: Frame): void {
  for (const { question, asked, answers = [], children = [] } of readersOf(frame)) {
    const calls = children.filter(({ inline }) => !inline).map(({ call }) => call);
    for (const one of [question, asked, ...answers, ...calls]) if (one) one.edited = true;
  }
}

/** Makes the tasks that asked before an edit ask again, so that nobody is shown a question that no longer stands. */
export function askAgain(frame: Frame): boolean {
  const woken = frame.tasks.filter((task) => {
    const { status, question, children = [] } = task;
    const inner = children.map((child) =>
      child.inline
        ? askAgain(child)
        : child.call?.edited && child.call.hasAsked && !child.call.displaced && child.tasks.length > 0,
    );
    return status === "paused" && (question?.edited || inner.some(Boolean));
  });
  woken.forEach(unpause);
  return woken.length > 0;
}

/** Takes back the open questions of a frame. Each gets its id again if it is asked again. */
export function withdraw({ tasks }: Frame): void {
  for (const task of tasks.filter(({ status }) => status === "paused")) {
    task.children?.forEach(withdraw);
    unpause(task);
  }
}

export function unpause(task: Task): void {
  task.asked = task.question;
  task.question = undefined;
  task.status = "pending";
}
