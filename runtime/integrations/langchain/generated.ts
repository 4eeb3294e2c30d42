// What the generated module of a graph that uses LangChain imports, as `graphc/langchain/runtime`.
import { ensureConfig, type Runnable } from "@langchain/core/runnables";
import { closeHistories } from "../../agents/closing.js";
import { forwardMessages } from "../../agents/forward.js";
import { salvageCalls } from "../../agents/salvage.js";
import { parseResult } from "../../agents/updates.js";
import type { Run } from "../../dsl/run.js";
import type { Attempt } from "../../engine/attempt.js";
import type { Adapter } from "../../engine/machine.js";
import { messageClasses } from "./classes.js";
import { aroundCall, withConfig } from "./config.js";
import { format } from "./format.js";
import { metered, readAhead } from "./metering/scope.js";

export type { LangChainOptions } from "./config.js";
export { addMessages, type Message, type MessagesWrite } from "./messages.js";
export type { TokenEvent } from "./tokens.js";

export const langChain: Adapter = {
  option: "langchain",
  classes: messageClasses,
  around: aroundCall,
  aroundNode: inLangChain,
  aroundRouter: (run, work) => metered(run as Attempt, work),
  readAhead,
  invoke: invokeRunnable,
  salvage: (machine, frame) => salvageCalls(format, machine, frame),
  forward: (machine, frame, update) => forwardMessages(format, machine, frame, update),
  settle: (machine, left, state) => closeHistories(format, machine, left, state),
};

/** Runs a node under LangChain's implicit config. `isGuarded` says that it has a `retry` or a `timeout`. */
export async function inLangChain(
  run: Run,
  input: unknown,
  node: () => unknown,
  isGuarded?: boolean,
): Promise<unknown> {
  const attempt = run as Attempt;
  return parseResult(format, attempt, await metered(attempt, () => withConfig(attempt, input, node, isGuarded)));
}

/** Calls a Runnable that stands as a node. It finds the context where `toRunnable` looks for it. */
export function invokeRunnable(runnable: unknown, s: unknown, { context }: Run): Promise<unknown> {
  return (runnable as Runnable).invoke(s, { configurable: { ...ensureConfig().configurable, context } });
}
