// Fits a saved frame to the graph as it is now. Nothing is dropped unless `migrate` says so.
import { commandOf, END, send, type Send } from "../dsl/commands.js";
import { invalidInput, show } from "../dsl/errors.js";
import type { Frame, Layout, Task } from "../engine/frame.js";
import { isField, START, type Machine, type Values } from "../engine/machine.js";
import { crc32, utf8 } from "../saving/bytes.js";
import { same } from "../saving/patch.js";
import { Conversion, unconvertible } from "./conversion.js";
import { FINISH_OR_DISCARD, mismatch } from "./mismatch.js";
import { refuseOldValues, refuseOldWrites } from "./saved-types.js";
import { refuseUnset, subgraphOf } from "./unset.js";

const layouts = new WeakMap<Machine, Layout>();

export function layoutOf(machine: Machine): Layout {
  if (layouts.has(machine)) return layouts.get(machine)!;
  const { state, version = 0 } = machine.migrate ?? {};
  if (!Number.isSafeInteger(version) || version < 0) {
    throw invalidInput(
      `\`migrate.version\` of ${show(machine.name)} must be a whole number from 0, and is ${show(version)}`,
    );
  }
  // A bad version further in is then refused before any node has run.
  Object.values(machine.subgraphs ?? {}).forEach(layoutOf);
  layouts.set(machine, {
    graph: machine.name,
    fields: Object.entries(machine.fields),
    migration: state ? crc32(utf8(String(state))) : 0,
    ...(version > 0 && { version }),
  });
  return layouts.get(machine)!;
}

/** Whether a state that was saved with this layout fits as it is, with no call of `migrate.state`. */
export function isCurrent(machine: Machine, { fields, migration, version }: Layout): boolean {
  const now = layoutOf(machine);
  return migration === now.migration && version === now.version && same(fields, now.fields);
}

/** Fits a frame that is to go on, and refuses one that cannot. */
export function migrate(machine: Machine, frame: Frame, pending: boolean): void {
  fit(machine, frame, pending);
  if (pending) refuseUnset(machine, frame);
}

/**
 * Changes `frame` in place, for it to be shown or edited. Without `pending`, only the state is fitted, since the rest is about
 * to be dropped.
 */
export function fit(machine: Machine, frame: Frame, pending: boolean): void {
  const fitting = fitState(machine, frame);
  if (!pending) return;
  const work = [...frame.exits, ...frame.triggers, ...frame.tasks];
  if (work.length > 1 && !machine.stepper.perform)
    throw mismatch(
      machine,
      "it has work for parallel branches, and the graph now runs one node at a time; finish the run on the earlier build, or give new input with `discard`",
    );
  if (frame.updates) frame.updates = frame.updates.map((update) => fitUpdate(fitting, update));
  frame.counts = new Map([...frame.counts].map(([node, count]) => [renamed(machine, node), count]));
  for (const task of work) {
    moveTask(machine, task);
    fitValues(fitting, task);
    const inner = subgraphOf(machine, task);
    if (inner) fitSubgraph(fitting, frame, ...inner);
  }
}

/** How one frame is being fitted. */
interface Fitting {
  machine: Machine;
  fits: (field: string) => boolean;
  /** It was saved with a lower version. */
  isOlder: boolean;
  conversion: Conversion | undefined;
  /** The `value` fields that are made from another, which some task has written. */
  deriving: Set<string>;
}

/** Whether a frame was saved with a lower version. One with a higher is refused. */
export function isOlder(machine: Machine, { layout }: Frame): boolean {
  const [saved, now] = [layout!.version ?? 0, layoutOf(machine).version ?? 0];
  if (saved <= now) return saved < now;
  throw mismatch(
    machine,
    `it was saved by version ${saved}, and this is version ${now}; open it with a build whose \`migrate.version\` is ${saved} or more`,
  );
}

export function fitState(machine: Machine, frame: Frame): Fitting {
  const [was, now, old] = [frame.layout!, layoutOf(machine), frame.state];
  const saved = new Map(was.fields);
  const fits = (field: string): boolean => isField(machine, field) && saved.get(field) === machine.fields[field];
  const [misfit] = Object.keys(old).filter((field) => !fits(field) && old[field] !== undefined);
  const hasVersion = machine.migrate?.version !== undefined;
  const isLower = isOlder(machine, frame);
  // A function that was there when the thread was saved has had its turn, and must not run again for a later new field.
  const hasChanged = now.migration !== was.migration && ![...saved.keys(), ...Object.keys(machine.fields)].every(fits);
  const isDue = hasVersion ? isLower : misfit !== undefined || hasChanged;
  const conversion = isDue && machine.migrate?.state ? new Conversion(machine, frame) : undefined;
  if (!conversion && misfit !== undefined) {
    const change = isField(machine, misfit)
      ? `was ${saved.get(misfit)}() and is ${machine.fields[misfit]}()`
      : "is no field";
    const raise = hasVersion && !isLower ? ", and raise `migrate.version`" : "";
    throw mismatch(
      machine,
      `it holds ${show(misfit)}, which ${change}; say what becomes of it in \`migrate.state\`${raise}`,
    );
  }
  const kept = Object.entries(old).filter(([field]) => fits(field));
  frame.state = conversion ? { ...conversion.state } : { ...machine.initial(), ...Object.fromEntries(kept) };
  const added = Object.keys(machine.fields).filter(
    (field) => !frame.inline && frame.state[field] === undefined && (!fits(field) || was.added?.includes(field)),
  );
  frame.layout = added.length > 0 ? { ...now, added } : now;
  return { machine, fits, isOlder: isLower, conversion, deriving: new Set() };
}

export function fitUpdate(
  { machine, fits, isOlder, conversion }: Fitting,
  update: Values,
  derived: string[] = [],
): Values {
  const move = ([field, write]: [string, unknown]): [string, unknown][] => {
    const destinations = fits(field) ? [field] : conversion?.destinations(field);
    if (!destinations) throw unconvertible(machine, field);
    return destinations.map((to) => [to, write]);
  };
  const fitted =
    isOlder && conversion
      ? conversion.update(update, derived)
      : Object.fromEntries(Object.entries(update).flatMap(move));
  if (isOlder) refuseOldWrites(machine, fitted);
  return fitted;
}

/** What a task holds, with its parts. Those are tasks that write this graph's fields, such as tool calls. */
function fitValues(fitting: Fitting, task: Task, isPart = false): void {
  const { machine, isOlder, deriving } = fitting;
  const derived: string[] = [];
  if (task.updates) task.updates = task.updates.map((update) => fitUpdate(fitting, update, derived));
  for (const field of derived) {
    // Each write was converted as if it were the only one, and the field would keep one of them.
    if (deriving.size === deriving.add(field).size) throw unconvertible(machine, field);
  }
  if (isOlder) refuseOldValues(machine, isPart ? { ...task, node: renamed(machine, task.node) } : task, isPart);
  // The parts of a finished task are kept only in case its update is refused.
  const own = { ...fitting, deriving: task.status === "done" ? new Set<string>() : deriving };
  for (const parts of task.children?.filter(({ inline }) => inline) ?? []) {
    for (const part of parts.tasks) fitValues(own, part, true);
    parts.layout = { ...parts.layout!, fields: layoutOf(machine).fields };
  }
}

function fitSubgraph(
  { machine, isOlder: isLower, conversion }: Fitting,
  outer: Frame,
  child: Machine,
  frame: Frame,
): void {
  const isShared = (field: string): boolean => child.input.includes(field) || child.output.includes(field);
  const copies = isLower && !isOlder(child, frame) ? frame.layout!.fields.map(([field]) => field).filter(isShared) : [];
  const stale = copies.find((field) => conversion?.changes(field, frame.state[field]));
  if (stale !== undefined) {
    throw mismatch(
      machine,
      `\`migrate.state\` converts ${show(stale)}, and the subgraph ${show(child.name)} has a copy of its own; raise the subgraph's \`migrate.version\` too and convert it there, or ${FINISH_OR_DISCARD}`,
    );
  }
  fit(child, frame, true);
  // A shared field goes in as it stands, and it has stood still since the subgraph was entered.
  for (const field of child.validate ? [] : (frame.layout!.added ?? []))
    if (child.input.includes(field) && Object.hasOwn(outer.state, field) && outer.state[field] !== undefined)
      frame.state = { ...frame.state, [field]: outer.state[field] };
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
  const wasGraph = task.children?.some(({ call }) => !call) === true;
  const hasBegun = task.status === "paused" || task.children !== undefined;
  if ((kind === "each") !== (task.sent !== undefined) || (hasBegun && wasGraph !== (kind === "graph"))) {
    throw mismatch(machine, `it has work for ${show(task.node)}, which is now another kind of node`);
  }
}
