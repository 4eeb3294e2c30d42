// Refuses a run that would read a field unset, because the field was added after the run had passed its write.
import { commandOf, END, type Send } from "../dsl/commands.js";
import { show } from "../dsl/errors.js";
import { accessesFrom, mayPass, precedes, type Position, type Timing } from "../engine/ahead.js";
import type { AccessAhead, StateTest } from "../engine/changes.js";
import { updatesOf } from "../engine/commit.js";
import type { Frame, Task } from "../engine/frame.js";
import type { Machine, Values } from "../engine/machine.js";
import { mismatch } from "./mismatch.js";

/** What lies ahead of a frame for one field. */
interface Outlook {
  reads: (AccessAhead & { from: string })[];
  writes: Timing[];
}

/** A write that is in the state when the step under way ends. */
const IN_THIS_STEP: Timing = { steps: 1, joins: [END] };

/** `frame` has been fitted to the machine. */
export function refuseUnset(machine: Machine, frame: Frame, isRoot = !frame.call): void {
  for (const task of frame.tasks) {
    const inner = subgraphOf(machine, task);
    if (inner) refuseUnset(...inner, false);
  }
  for (const field of frame.layout!.added ?? []) {
    if (frame.state[field] !== undefined) continue;
    const { reads, writes } = outlookOf(machine, frame, field);
    const read = reads.find(
      (one) => !writes.some((write) => precedes(write, one)) && (one.when ?? []).every((test) => mayHold(frame, test)),
    );
    if (!read) continue;
    const where = read.from === END ? "its output" : `its work from ${show(read.from)} on`;
    throw mismatch(
      machine,
      `it is older than the field ${show(field)}, which ${where} may read before anything writes it; give the field an initial value, or set it in \`migrate.state\`${isRoot ? " or with updateState" : ""}`,
    );
  }
}

/** The subgraph that an unfinished task has entered. */
export function subgraphOf({ subgraphs }: Machine, { node, status, children }: Task): [Machine, Frame] | undefined {
  const frame = status === "done" ? undefined : children?.find(({ call }) => !call);
  return frame && subgraphs && Object.hasOwn(subgraphs, node) ? [subgraphs[node]!, frame] : undefined;
}

function outlookOf(machine: Machine, frame: Frame, field: string): Outlook {
  const { readsAhead = [], writesAhead = [] } = machine;
  const outlook: Outlook = { reads: [], writes: [] };
  const seen = new Set<string>();
  const add = (position: Position, isSure = true): void => {
    // The tasks of a fan-out all stand in the same few places.
    if (seen.size === seen.add(JSON.stringify([position, isSure])).size) return;
    outlook.reads.push(
      ...accessesFrom(readsAhead, field, position, "read").map((one) => ({ ...one, from: position.node })),
    );
    if (isSure) outlook.writes.push(...accessesFrom(writesAhead, field, position, "write"));
  };
  const arrive = (node: string, delay: number): void => {
    if (node !== END) {
      const waits = machine.joins?.includes(node) || machine.step(node, "limit")?.else !== undefined;
      add({ node, stage: waits ? "trigger" : "run", delay });
    } else if (readsAhead.some((one) => one.field === field && one.joins?.includes(END)))
      outlook.reads.push({ field, joins: [END], from: END });
  };
  const leave = ({ node, goto, failure }: Task, delay: number): void => {
    if (!goto) return add({ node, stage: failure ? "onError" : "edge", delay });
    for (const to of [goto.to].flat()) arrive(commandOf(to) === "send" ? (to as Send).node : (to as string), delay);
  };

  for (const exit of frame.exits) leave(exit, 0);
  for (const { node } of frame.triggers) arrive(node, Number(frame.tasks.length > 0));
  for (const task of frame.tasks) {
    const { node } = task;
    const inner = subgraphOf(machine, task);
    const recovers = machine.recovers?.includes(node) === true;
    if (task.status === "done") leave(task, 1);
    else if (!inner) add({ node, stage: "run", delay: 0 });
    else {
      // A subgraph that has begun may be past the write that its node is known for.
      if (!handsBack(...inner, field)) add({ node, stage: "edge", delay: 1 }, !recovers);
      else if (!recovers) outlook.writes.push(IN_THIS_STEP);
      if (recovers) add({ node, stage: "onError", delay: 1 }, false);
    }
  }
  if (frame.tasks.flatMap(updatesOf).some((update) => Object.hasOwn(update, field))) outlook.writes.push(IN_THIS_STEP);
  // A `run.call` that has finished gives its output again on each replay.
  if (frame.call && frame.exits.length + frame.triggers.length + frame.tasks.length === 0) arrive(END, 0);
  return outlook;
}

function handsBack(machine: Machine, frame: Frame, field: string): boolean {
  if (!machine.output.includes(field)) return false;
  if (frame.updates?.some((update) => Object.hasOwn(update, field))) return true;
  return outlookOf(machine, frame, field).writes.some((write) => write.joins?.includes(END));
}

/** Whether a write to a field waits in some task, or in a graph or a part inside it. */
function hasPendingWrite({ tasks }: Frame, field: string): boolean {
  const writes = (update: Values): boolean => Object.hasOwn(update, field);
  const isInside = (child: Frame): boolean => child.updates?.some(writes) || hasPendingWrite(child, field);
  return tasks.some(
    (task) =>
      updatesOf(task).some(writes) || task.children?.some((child) => (!child.call || child.inline) && isInside(child)),
  );
}

function mayHold(frame: Frame, test: StateTest): boolean {
  const [name, kind] = test;
  if (kind === "visited") return (frame.counts.get(name)?.used ?? 0) > 0;
  return mayPass(test, frame.state[name]) || hasPendingWrite(frame, name);
}
