// A node's declared `limit`, with its `else` and `per`.
import { END } from "../../dsl/commands.js";
import type { Ceiling, Execution } from "../execution.js";
import { newTask, NONE, type Task } from "../frame.js";
import type { Limiter } from "../machine.js";

function ceilingOf(execution: Execution, node: string): Ceiling {
  return (execution.visitsOf(node).ceiling ??= newCeiling(execution, node));
}

function newCeiling(execution: Execution, node: string): Ceiling {
  const { machine, call } = execution;
  const limit = machine.step(node, "limit");
  const name = execution.qualify(node);
  const lowered = call.limits && Object.hasOwn(call.limits, name) ? call.limits[name] : undefined;
  return {
    max: Math.min(limit?.max ?? Infinity, lowered ?? Infinity),
    else: limit?.else,
    resets: machine.limited!.filter((other) => machine.step(other, "limit")?.per === node),
  };
}

function pass(execution: Execution, trigger: Task, tasks: number): Task | undefined {
  const { node, spent } = trigger;
  const ceiling = ceilingOf(execution, node);
  if (execution.visitsOf(node).count.used + tasks <= ceiling.max) return trigger;
  if (ceiling.else === undefined || spent?.includes(node)) {
    throw execution.error("limit", node, `would pass its limit of ${ceiling.max} visits`);
  }
  if (ceiling.else === END) return undefined;
  return { ...newTask(ceiling.else, trigger.cause), spent: [...(spent ?? []), node] };
}

function passAlone(execution: Execution, triggers: Task[]): Task[] {
  const next = triggers[0] && pass(execution, triggers[0], 1);
  if (next === triggers[0]) return triggers;
  return next ? passAlone(execution, [next]) : NONE;
}

function reset(execution: Execution): void {
  for (const { node } of execution.frame.tasks)
    for (const other of ceilingOf(execution, node).resets) execution.visitsOf(other).count.used = 0;
}

export const limiter: Limiter = { pass, passAlone, reset };
