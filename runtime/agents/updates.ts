// What a node writes, on its way to the engine.
import { commandOf, goto, isOverwrite, overwrite, type Route } from "../dsl/commands.js";
import { Refusal, show } from "../dsl/errors.js";
import type { FieldKind } from "../dsl/fields.js";
import type { Attempt } from "../engine/attempt.js";
import { fold } from "../engine/features/fold.js";
import type { Values } from "../engine/machine.js";
import { isUpdate } from "../engine/task.js";
import type { MessageFormat } from "./library.js";
import { parseWrite } from "./messages.js";

/** Holds the writes that follow an update and cannot be joined to it. It survives a spread of that update. */
const LATER = Symbol.for("graphc.later");

/** Several updates as the one that a node returns. */
export function asOneUpdate(updates: readonly Values[], kinds: Readonly<Record<string, FieldKind>>): Values {
  const [first, ...later] = fold(updates, kinds);
  return later.length > 0 ? { ...first, [LATER]: later } : first!;
}

/** What a node has returned, with its messages parsed. An update that stands for several goes to the task as those. */
export function parseResult<M>(format: MessageFormat<M>, attempt: Attempt, result: unknown): unknown {
  const command = commandOf(result);
  const jump = typeof command === "object" ? command : undefined;
  const given = jump ? jump.update : result;
  if (!isUpdate(given) || attempt.over || attempt.task!.status === "paused") return result;
  const later = (given as { [LATER]?: Values[] })[LATER] ?? [];
  const updates = [given, ...later].map((one) => withIds(format, attempt, one));
  if (later.length > 0) attempt.task!.updates = updates;
  const update = later.length > 0 ? undefined : updates[0];
  return jump ? goto(jump.to as Route, update) : update;
}

/** A message gets its id once, so that the stream, a subgraph and its parent all see the same. */
function withIds<M>(format: MessageFormat<M>, { execution, node }: Attempt, update: Values): Values {
  const entries = Object.entries(update).map(([field, write]) => {
    if (execution.machine.fields[field] !== "messages" || write === undefined) return [field, write];
    try {
      return [field, isOverwrite(write) ? overwrite(parseWrite(format, write.value)) : parseWrite(format, write)];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw execution.error("invalid-update", node, `wrote ${show(write)} to ${show(field)}, but ${error.message}`);
    }
  });
  return Object.fromEntries(entries) as Values;
}
