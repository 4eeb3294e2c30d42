// What the generated module of a graph that uses LangChain imports, as `graphc/langchain/runtime`.
import type { BaseMessage } from "@langchain/core/messages";
import { ensureConfig, type Runnable } from "@langchain/core/runnables";
import { historiesOf } from "../../agents/salvage.js";
import { LATER } from "../../agents/updates.js";
import { commandOf, goto, isOverwrite, overwrite, type Route } from "../../dsl/commands.js";
import type { Run } from "../../dsl/run.js";
import type { Attempt } from "../../engine/attempt.js";
import type { Adapter, Values } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import { Refusal, show } from "../../dsl/errors.js";
import { messageClasses } from "./classes.js";
import { aroundCall, withConfig } from "./config.js";
import { closeCalls, salvage, toMessages } from "./messages.js";

export type { LangChainOptions } from "./config.js";
export { addMessages, type Message, type MessagesWrite } from "./messages.js";
export type { TokenEvent } from "./tokens.js";

export const langChain: Adapter = {
  option: "langchain",
  classes: messageClasses,
  around: aroundCall,
  aroundNode: inLangChain,
  invoke: invokeRunnable,
  salvage,
  settle(machine, left, state) {
    const closed = (field: string): unknown => closeCalls(state[field] as BaseMessage[], left[field] as BaseMessage[]);
    return { ...state, ...Object.fromEntries(historiesOf(machine).map((field) => [field, closed(field)])) };
  },
};

/** Runs a node under LangChain's implicit config. `isGuarded` says that it has a `retry` or a `timeout`. */
export async function inLangChain(
  run: Run,
  input: unknown,
  node: () => unknown,
  isGuarded?: boolean,
): Promise<unknown> {
  const attempt = run as Attempt;
  const result = await withConfig(attempt, input, node, isGuarded);
  const command = commandOf(result);
  const jump = typeof command === "object" ? command : undefined;
  const given = jump ? jump.update : result;
  if (!isUpdate(given) || attempt.over || attempt.task!.status === "paused") return result;
  const updates = [given, ...((given as { [LATER]?: Values[] })[LATER] ?? [])].map((one) => withIds(attempt, one));
  if (updates.length > 1) attempt.task!.updates = updates;
  const update = updates.length > 1 ? undefined : updates[0];
  return jump ? goto(jump.to as Route, update) : update;
}

/** A message gets its id once, so that the stream, a subgraph and its parent all see the same. */
function withIds({ execution, node }: Attempt, update: Values): Values {
  const entries = Object.entries(update).map(([field, write]) => {
    if (execution.machine.fields[field] !== "messages" || write === undefined) return [field, write];
    try {
      return [field, isOverwrite(write) ? overwrite(toMessages(write.value)) : toMessages(write)];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw execution.error("invalid-update", node, `wrote ${show(write)} to ${show(field)}, but ${error.message}`);
    }
  });
  return Object.fromEntries(entries) as Values;
}

/** Calls a Runnable that stands as a node. It finds the context where `toRunnable` looks for it. */
export function invokeRunnable(runnable: unknown, s: unknown, { context }: Run): Promise<unknown> {
  return (runnable as Runnable).invoke(s, { configurable: { ...ensureConfig().configurable, context } });
}
