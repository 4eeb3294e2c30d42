// Fits a saved frame to the graph as it is now. Nothing is dropped unless `migrate` says so.
import { commandOf, END, send, type Send } from "../dsl/commands.js";
import { GraphError, messageOf, show } from "../dsl/errors.js";
import type { Frame, Layout, Task } from "../engine/frame.js";
import { isField, START, type Machine, type Values } from "../engine/machine.js";
import { isUpdate } from "../engine/task.js";
import { crc32, utf8 } from "../saving/bytes.js";

const layouts = new WeakMap<Machine, Layout>();

export function layoutOf(machine: Machine): Layout {
  const migration = machine.migrate?.state;
  if (!layouts.has(machine))
    layouts.set(machine, {
      graph: machine.name,
      fields: Object.entries(machine.fields),
      migration: migration ? crc32(utf8(String(migration))) : 0,
    });
  return layouts.get(machine)!;
}

function mismatch(machine: Machine, problem: string, details?: { cause: unknown }): GraphError {
  return new GraphError(
    "thread-mismatch",
    `The thread does not fit ${show(machine.name)} as it is now: ${problem}`,
    details,
  );
}

/** Changes `frame` in place. Without `pending`, only the state is fitted, since the rest is about to be dropped. */
export function migrate(machine: Machine, frame: Frame, pending: boolean): void {
  fit(machine, frame, pending);
}

/** The state that a dropped run leaves, with what its finished tool calls wrote. */
export function salvagedState(machine: Machine, saved: Frame, _discards: boolean): Values {
  const fitted = { ...saved };
  fit(machine, fitted, false);
  return machine.adapter!.salvage!(machine, { ...saved, state: fitted.state });
}

export function fit(machine: Machine, frame: Frame, pending: boolean): void {
  const now = layoutOf(machine);
  const saved = new Map(frame.layout!.fields);
  const old = frame.state;
  const fits = (field: string): boolean => isField(machine, field) && saved.get(field) === machine.fields[field];
  const misfits = Object.keys(old).filter((field) => !fits(field) && old[field] !== undefined);
  // A function that was there when the thread was saved has had its turn, and must not run again for a later new field.
  const isNew = now.migration !== frame.layout!.migration && now.fields.some(([field]) => !saved.has(field));
  const hasLost = [...saved.keys()].some((field) => !fits(field));
  const convert =
    machine.migrate?.state && (misfits.length > 0 || isNew || (hasLost && now.migration !== frame.layout!.migration))
      ? converter(machine)
      : undefined;
  if (!convert && misfits.length > 0) {
    const [field = ""] = misfits;
    const change = isField(machine, field)
      ? `was ${saved.get(field)}() and is ${machine.fields[field]}()`
      : "is no field";
    throw mismatch(machine, `it holds ${show(field)}, which ${change}; say what becomes of it in \`migrate.state\``);
  }
  const kept = Object.entries(old).filter(([field]) => fits(field));
  const made = convert ? Object.entries(converted(machine, convert, old)) : [];
  const isSet = ([field, value]: [string, unknown]): boolean =>
    isField(machine, field) && (value !== undefined || kept.some(([name]) => name === field));
  frame.state = { ...machine.initial(), ...Object.fromEntries([...kept, ...made.filter(isSet)]) };
  frame.layout = now;
  if (!pending) return;

  const moveWrites = (update: Values): Values =>
    Object.fromEntries(
      Object.entries(update).flatMap(([field, write]) =>
        fits(field)
          ? [[field, write]]
          : destinations(machine, convert, old, field, saved.get(field)).map((to) => [to, write]),
      ),
    );
  const work = [...frame.exits, ...frame.triggers, ...frame.tasks];
  if (work.length > 1 && !machine.stepper.perform)
    throw mismatch(
      machine,
      "it has work for parallel branches, and the graph now runs one node at a time; finish the run on the earlier build, or give new input with `discard`",
    );
  if (frame.updates) frame.updates = frame.updates.map(moveWrites);
  frame.counts = new Map([...frame.counts].map(([node, count]) => [renamed(machine, node), count]));
  for (const task of work) {
    moveTask(machine, task);
    if (task.updates) task.updates = task.updates.map(moveWrites);
  }
}

/**
 * An old field that comes back unchanged has been overlooked, and would be lost. The exception is one that the function
 * has also looked at, as in `{ ...old, total: old.amount }`.
 */
function converted(machine: Machine, convert: (old: Values) => Values, old: Values): Values {
  const reads = new Map<PropertyKey, number>();
  const get = (target: Values, field: string): unknown => (
    reads.set(field, (reads.get(field) ?? 0) + 1),
    target[field]
  );
  const state = { ...convert(new Proxy({ ...old }, { get })) };
  const extra = Object.keys(state).find(
    (field) => !isField(machine, field) && state[field] !== undefined && (reads.get(field) ?? 0) < 2,
  );
  if (extra !== undefined) throw mismatch(machine, `\`migrate.state\` left ${show(extra)}, which is no field`);
  return state;
}

function converter(machine: Machine): (old: Values) => Values {
  return (old) => {
    let state: unknown;
    try {
      state = machine.migrate!.state!(old, 0);
    } catch (cause) {
      throw mismatch(machine, `\`migrate.state\` threw: ${messageOf(cause)}`, { cause });
    }
    if (!isUpdate(state)) throw mismatch(machine, `\`migrate.state\` returned ${show(state)}, and not the state`);
    return state;
  };
}

/**
 * Where a finished task's write to an old field belongs. `migrate.state` maps states and not writes, so it is shown a
 * marker in the field: if it only moves or drops that, the write goes the same way.
 */
function destinations(
  machine: Machine,
  convert: ((old: Values) => Values) | undefined,
  old: Values,
  field: string,
  kind: string | undefined,
): string[] {
  const refusal = mismatch(
    machine,
    `a finished task has a write to ${show(field)} that is not yet applied, and \`migrate.state\` can only rename or drop such a field; finish the step on the earlier build, or give new input with \`discard\``,
  );
  let isUsed = false;
  const marker = new Proxy({}, new Proxy({}, { get: () => ((isUsed = true), undefined) }));
  let moved: string[];
  try {
    moved = Object.entries(convert!({ ...old, [field]: marker })).flatMap(([to, value]) =>
      value === marker && isField(machine, to) ? to : [],
    );
  } catch {
    throw refusal;
  }
  if (isUsed || moved.some((to) => machine.fields[to] !== kind)) throw refusal;
  return moved;
}

function renamed({ nodes, migrate: rules }: Machine, node: string): string {
  const names = rules?.nodes ?? {};
  return !Object.hasOwn(nodes, node) && Object.hasOwn(names, node) ? names[node]! : node;
}

function moveTask(machine: Machine, task: Task): void {
  const current = (node: string): string => {
    const name = renamed(machine, node);
    if (name === START || name === END || Object.hasOwn(machine.nodes, name)) return name;
    throw mismatch(machine, `it has work for ${show(node)}, which is no node; name its successor in \`migrate.nodes\``);
  };
  task.node = current(task.node);
  if (task.spent) task.spent = task.spent.map((node) => renamed(machine, node));
  if (task.goto) {
    const move = (to: unknown): unknown =>
      commandOf(to) === "send"
        ? send(current((to as Send).node), (to as Send).payload)
        : typeof to === "string"
          ? current(to)
          : to;
    task.goto = { to: Array.isArray(task.goto.to) ? task.goto.to.map(move) : move(task.goto.to) };
  }
  if (task.failure && !machine.recovers?.includes(task.node))
    throw mismatch(machine, `${show(task.node)} failed toward an \`onError\` that it no longer has`);
  if (task.status === "done" || task.node === START) return;
  const kind = machine.nodes[task.node];
  const inner = task.children?.find((child) => !child.call);
  const wasGraph = inner !== undefined;
  const hasBegun = task.status === "paused" || task.children !== undefined;
  if ((kind === "each") !== (task.sent !== undefined) || (hasBegun && wasGraph !== (kind === "graph"))) {
    throw mismatch(machine, `it has work for ${show(task.node)}, which is now another kind of node`);
  }
  if (inner) migrate(machine.subgraphs![task.node]!, inner, true);
}
