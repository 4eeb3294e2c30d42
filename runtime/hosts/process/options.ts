import type { Machine } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import { GraphError, show } from "../../dsl/errors.js";
import { OPTIONS, type Options } from "../../threads/graph.js";
import type { ThreadCalls } from "../../threads/calls.js";

function refuse(problem: string): never {
  throw new GraphError("invalid-input", problem);
}

export function checkOptions(machine: Machine, options: Options): void {
  const isCount = (n: unknown, least: number): boolean => n === Infinity || (Number.isInteger(n) && +n! >= least);
  for (const key in options)
    if (!OPTIONS.split(" ").includes(key) && key !== machine.adapter?.option) refuse(`There is no option ${show(key)}`);
  machine.meter?.check(machine, options);
  if (!isCount(options.concurrency ?? 1, 1)) refuse("concurrency must be a whole number from 1");
  if (options.signal != null && typeof options.signal.addEventListener !== "function")
    refuse("signal must be an AbortSignal");
  if (options.limits != null && !isUpdate(options.limits)) refuse("limits must be a plain object, such as { node: 3 }");
  // The bounds list every node, those of subgraphs too.
  for (const node of options.pauseBefore ?? []) {
    if (!Object.hasOwn(machine.bounds.visits, node)) refuse(`pauseBefore names ${show(node)}, which is no node`);
  }
  for (const [node, max] of Object.entries(options.limits ?? {})) {
    if (!machine.limited?.includes(node)) refuse(`limits names ${show(node)}, which is no node with a limit`);
    if (!isCount(max ?? 0, 0)) refuse(`The limit of ${show(node)} must be a whole number from 0`);
  }
}

export function threadOf(machine: Machine, options: Options): ThreadCalls {
  if (options.thread === undefined || !options.checkpointer?.["~open"])
    refuse("This needs the options thread and checkpointer (an awaited one)");
  return options.checkpointer["~open"](machine, options);
}
