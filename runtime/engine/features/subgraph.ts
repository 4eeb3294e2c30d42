import { overwrite } from "../../dsl/commands.js";
import type { Run } from "../../dsl/run.js";
import { Pause, type Attempt } from "../attempt.js";
import { updatesOf } from "../commit.js";
import { Execution } from "../execution.js";
import { newFrame, type Frame } from "../frame.js";
import { applyInput, checkInput, pick } from "../input.js";
import { execute } from "../loop.js";
import { isField, type Machine, type MachineFactory, type Values } from "../machine.js";
import { GraphError } from "../../dsl/errors.js";
import { isUpdate } from "../task.js";
import { fold } from "./fold.js";
import { seedOf } from "./keys.js";

/** The fields that a subgraph shares with its parent. */
export interface Shared {
  goingIn: readonly string[];
  comingOut: readonly string[];
}

/** Runs a `graph:` node. Shared fields go in as they stand, and only the child's own writes come back. */
export async function subgraph(run: Run, machine: Machine, { goingIn, comingOut }: Shared): Promise<void> {
  const attempt = run as Attempt;
  const task = attempt.task!;
  let frame = task.children?.[0];
  if (!frame) {
    const state = await startState(attempt, async () => {
      const given = await checkInput(machine, pick(attempt.execution.frame.state, goingIn));
      const writes = Object.entries(given).map(([field, value]) => [field, overwrite(value)] as const);
      return applyInput(machine, machine.initial(), Object.fromEntries(writes));
    });
    frame = { ...newFrame(state), updates: [], seed: seedOf(attempt) };
    if (!attempt.over) task.children = [frame];
  }
  attempt.execution.call.thread?.entered(machine, frame);
  await enter(attempt, machine, frame);
  if (attempt.isWaiting) return;
  task.updates = writesOf(frame, comingOut);
  if (attempt.execution.call.observers.length > 0) task.folded = fold(task.updates, machine.fields);
}

function writesOf({ updates }: Frame, comingOut: readonly string[]): Values[] {
  return updates!.map((update) => pick(update, comingOut)).filter((update) => Object.keys(update).length > 0);
}

/** The parent applies an update later than the subgraph does, and by then a node may have filled its list or record anew. */
function asWritten({ fields }: Machine, update: Values): Values {
  const copyOf = (write: unknown): unknown =>
    Array.isArray(write) ? write.slice() : isUpdate(write) ? { ...write } : write;
  return Object.fromEntries(
    Object.entries(update).map(([field, write]) => [field, fields[field] === "value" ? write : copyOf(write)]),
  );
}

/** Serves `keepWrites`: if the last attempt at a subgraph fails, the steps that it had finished go to the parent. */
export async function keepingWrites(run: Run, comingOut: readonly string[], running: Promise<unknown>): Promise<void> {
  const task = (run as Attempt).task!;
  try {
    await running;
  } catch (error) {
    const frame = task.children?.[0];
    if (frame && task.status !== "paused") task.updates = writesOf(frame, comingOut);
    throw error;
  }
}

/** A graph that a node gives to `run.call`, and the most times that one attempt may. */
export interface Callee {
  machine: MachineFactory;
  /** The spec itself, where two callees have one shape. */
  spec?: unknown;
  most: number | null;
}

const machines = new WeakMap<MachineFactory, WeakMap<object, Machine | undefined>>();
const callsMade = new WeakMap<Attempt, Map<MachineFactory, number>>();

/** The machine that `factory` makes of `spec`, or nothing if it was compiled from a spec of another shape. */
function machineOf(factory: MachineFactory, spec: object): Machine | undefined {
  const known = machines.get(factory) ?? new WeakMap<object, Machine | undefined>();
  machines.set(factory, known);
  if (!known.has(spec)) {
    try {
      known.set(spec, factory(spec));
    } catch (error) {
      if (!(error instanceof GraphError)) throw error;
      known.set(spec, undefined);
    }
  }
  return known.get(spec);
}

/** Serves `run.call` with the graphs that the node's case lists. */
export function callCallee(node: string, run: Run, spec: unknown, input: unknown): Promise<unknown> | undefined {
  const callees = (run as Attempt).execution.machine.step(node, "callees") as readonly Callee[] | undefined;
  return callees && callGraph(run, spec, input, callees);
}

/** Finds the machine that was compiled for `spec`, and runs it on a state of its own. */
export async function callGraph(run: Run, spec: unknown, input: unknown, callees: readonly Callee[]): Promise<Values> {
  const attempt = run as Attempt;
  const { execution, node } = attempt;
  const callee = callees.find((one) => (one.spec ?? spec) === spec && machineOf(one.machine, Object(spec) as object));
  if (!callee) throw execution.error("stale", node, "calls a graph that the build did not see; run graphc build");
  const machine = machineOf(callee.machine, spec as object)!;

  const made = callsMade.get(attempt) ?? new Map<MachineFactory, number>();
  callsMade.set(attempt, made.set(callee.machine, (made.get(callee.machine) ?? 0) + 1));
  if (made.get(callee.machine)! > (callee.most ?? Infinity)) {
    throw execution.error("limit", node, `would pass the ${callee.most} calls of "${machine.name}" proved for a visit`);
  }

  const frameFor = execution.call.thread?.calling(attempt, machine, input);
  let frame = newFrame(
    await startState(attempt, async () => applyInput(machine, machine.initial(), await checkInput(machine, input))),
  );
  if (frameFor && !attempt.over) frame = frameFor(frame);
  else if (!attempt.over) (attempt.task!.children ??= []).push(frame);
  await enter(attempt, machine, frame);
  return pick(frame.state, machine.output);
}

async function startState({ execution, node }: Attempt, make: () => Promise<Values>): Promise<Values> {
  try {
    return await make();
  } catch (error) {
    if (error instanceof GraphError) execution.own(error).node = execution.qualify(node);
    throw error;
  }
}

/** The graph inside a node. A field shows on the stream unless a graph around it hides one of that name. */
export function nested(parent: Execution, node: string, machine: Machine, frame: Frame): Execution {
  const child = new Execution(machine, frame, parent.call, parent, [...parent.path, node]);
  for (let outer: Execution | undefined = parent; outer; outer = outer.parent) {
    const around = outer.machine;
    child.visible = child.visible.filter((field) => !isField(around, field) || around.output.includes(field));
  }
  return child;
}

/** Runs a child's frame within an attempt. It stops when the attempt does, and its pause is the task's. */
async function enter(attempt: Attempt, machine: Machine, frame: Frame): Promise<void> {
  const { execution: parent, signal } = attempt;
  signal.throwIfAborted();
  const child = nested(parent, attempt.node, machine, frame);
  child.caller = attempt;
  if (frame.updates)
    child.onCommit = (tasks) => tasks.flatMap(updatesOf).forEach((one) => frame.updates!.push(asWritten(machine, one)));
  const { children, queue } = watched.get(attempt) ?? watch(attempt);
  // One child runs on its node's slot. Each other takes a free slot of the call, or waits for a sibling's.
  const mustWait = children.size > 0 && parent.call.slots <= 0;
  if (children.size > 0 && !mustWait) parent.call.slots--;
  children.add(child);
  try {
    if (mustWait) await new Promise<void>((resolve) => queue.push(resolve));
    if (attempt.drive) attempt.isWaiting = await attempt.drive(child);
    else await execute(child);
  } finally {
    children.delete(child);
    if (queue.length > 0) queue.shift()!();
    else if (children.size > 0) parent.call.slots++;
  }
  signal.throwIfAborted();
  if (frame.tasks.length === 0 || attempt.isWaiting) return;
  attempt.task!.status = "paused";
  throw new Pause();
}

/** The graphs that an attempt runs, and a way to start each of them that waits for a slot. */
interface Children {
  children: Set<Execution>;
  queue: (() => void)[];
}

/** One listener serves all the children of an attempt, since a signal warns at ten. */
const watched = new WeakMap<Attempt, Children>();

function watch(attempt: Attempt): Children {
  const children = new Set<Execution>();
  const { signal } = attempt;
  const all: Children = { children, queue: [] };
  watched.set(attempt, all);
  signal.addEventListener("abort", () => {
    const cause: unknown = signal.reason;
    for (const child of children) child.stop(new GraphError("aborted", "The subgraph was stopped", { cause }), cause);
  });
  return all;
}
