// Gives LangChain its implicit config, so that a plain `model.invoke()` has the run's signal and the caller's callbacks.
import { setMaxListeners } from "node:events";
import { CallbackManager, type CallbackManagerForChainRun, type Callbacks } from "@langchain/core/callbacks/manager";
import { getContextVariable, registerConfigureHook, setContextVariable } from "@langchain/core/context";
import { ensureConfig, getCallbackManagerForConfig, type RunnableConfig } from "@langchain/core/runnables";
import { AsyncLocalStorageProviderSingleton as Storage } from "@langchain/core/singletons";
import { Attempt } from "../../engine/attempt.js";
import type { Call, Execution } from "../../engine/execution.js";
import { newTask, type Task } from "../../engine/frame.js";
import { START } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import { GraphError, show } from "../../dsl/errors.js";
import { hookModels } from "./metering/hooks.js";
import { isReplyHandler, watchingReplies } from "./replies.js";
import { TokenHandler } from "./tokens.js";

/** The option `langchain` of a call. */
export interface LangChainOptions {
  callbacks?: Callbacks | undefined;
  tags?: string[] | undefined;
  metadata?: Record<string, unknown> | undefined;
}

/** What the nodes of one call share. */
interface CallConfig {
  config: RunnableConfig;
  /** The run that a tracer sees for the whole call. Absent when nobody listens. */
  trace: CallbackManagerForChainRun | undefined;
  /** Set when the call is streamed: the name of its handlers, and a number for each task. */
  stream: { name: string; tasks: WeakMap<Task, number>; count: number } | undefined;
}

const calls = new WeakMap<Call, CallConfig>();
const TOKENS = "graphc_tokens";

function checked(settings: unknown = {}): RunnableConfig {
  const [extra] = Object.keys(settings ?? {}).filter((key) => !["callbacks", "tags", "metadata"].includes(key));
  if (isUpdate(settings) && extra === undefined) return settings;
  const found = isUpdate(settings) ? `has ${show(extra)}` : `is ${show(settings)}`;
  throw new GraphError("invalid-input", `The option langchain ${found}; it takes callbacks, tags and metadata`);
}

async function startTrace(manager: CallbackManager, name: string, input: unknown): Promise<CallbackManagerForChainRun> {
  const chain = { lc: 1, type: "not_implemented" as const, id: ["graphc", name] };
  return manager.handleChainStart(chain, asValues(input), undefined, undefined, undefined, undefined, name);
}

function asValues(value: unknown): Record<string, unknown> {
  return isUpdate(value) ? value : value === undefined ? {} : { value };
}

async function traced<T>(
  trace: CallbackManagerForChainRun,
  work: () => T,
  output: (result: Awaited<T>) => unknown,
): Promise<Awaited<T>> {
  let result: Awaited<T>;
  try {
    result = await work();
  } catch (error) {
    await trace.handleChainError(error);
    throw error;
  }
  await trace.handleChainEnd(asValues(output(result)));
  return result;
}

/** Each call of a model adds a listener, and Node warns at ten. They all go with the call. */
function signalOf({ signal }: Attempt): AbortSignal {
  try {
    setMaxListeners(Infinity, signal);
  } catch {
    // A signal that is not Node's own, as under jsdom, does not warn.
  }
  return signal;
}

/** Runs a whole call. A graph inside a chain joins that chain's trace. Routers have this config, and nodes their own. */
export async function aroundCall(root: Execution, settings: unknown, work: () => Promise<void>): Promise<void> {
  const given = checked(settings);
  if (root.machine.meter?.open) hookModels(root.call.context);
  const outer = ensureConfig();
  const { callbacks = outer.callbacks } = given;
  const config: RunnableConfig = {
    ...(outer.configurable && { configurable: outer.configurable }),
    tags: [...new Set([...(outer.tags ?? []), ...(given.tags ?? [])])],
    metadata: { ...outer.metadata, ...(root.call.thread && { thread_id: root.call.thread.id }), ...given.metadata },
  };
  const manager = await getCallbackManagerForConfig({ ...config, ...(callbacks && { callbacks }) });
  // The handler of a graph around this one is no reason to trace.
  const hasListener = manager && (callbacks || !manager.handlers.every(isReplyHandler));
  const trace = hasListener ? await startTrace(manager, root.machine.name, root.frame.state) : undefined;
  const isStreamed = root.call.observers.some((observer) => "emitted" in observer);
  const stream = isStreamed ? { name: `${TOKENS}_${crypto.randomUUID()}`, tasks: new WeakMap(), count: 0 } : undefined;
  calls.set(root.call, { config, trace, stream });
  const signal = signalOf(new Attempt(root, newTask(START), true));
  const run = (): Promise<void> =>
    Storage.runWithConfig({ ...config, signal, ...(trace && { callbacks: trace.getChild() }) }, () =>
      watchingReplies(root, work),
    );
  await (trace ? traced(trace, run, () => root.frame.state) : run());
}

/** Runs one attempt at a node, or at one of its tool calls. `input` is for a tracer. */
export function withConfig<T>(
  attempt: Attempt,
  input: unknown,
  body: () => T,
  isGuarded = false,
): T | Promise<Awaited<T>> {
  const { execution, node, step } = attempt;
  const shared = calls.get(execution.call);
  if (!shared) return body();
  // A config costs more than a whole step. With no listener, one is needed only for a signal that can abort by itself.
  const isQuiet = !shared.trace && !shared.stream;
  if (isQuiet && !isGuarded && (!execution.parent || execution.frame.inline)) return body();
  const work = execution.frame.inline ? body : (): T => watchingReplies(execution, body);
  const name = execution.qualify(node);
  const config = {
    ...shared.config,
    signal: signalOf(attempt),
    metadata: { ...shared.config.metadata, graphc_node: name, graphc_step: step },
  };
  if (isQuiet) return Storage.runWithConfig(config, work);
  // A tool call is traced by its tool, under the node that it is part of.
  if (execution.frame.inline) return withTokens(attempt, shared, { ...config, ...withoutTokens(shared) }, work);
  // `dispatchCustomEvent` needs a run around it, so a node has one even if only the stream listens.
  return startTrace(shared.trace?.getChild() ?? new CallbackManager(), name, input).then((trace) =>
    traced(
      trace,
      () => withTokens(attempt, shared, { ...config, callbacks: trace.getChild() }, work),
      (result) => result,
    ),
  );
}

/** The callbacks that are in force, without the handler that emits this call's tokens. */
function withoutTokens({ stream }: CallConfig): Pick<RunnableConfig, "callbacks"> {
  const callbacks = (ensureConfig().callbacks as CallbackManager).copy();
  for (const handler of callbacks.handlers) if (handler.name === stream?.name) callbacks.removeHandler(handler);
  return { callbacks };
}

function withTokens<T>(attempt: Attempt, { stream }: CallConfig, config: RunnableConfig, work: () => T): T {
  if (!stream) return Storage.runWithConfig(config, work);
  if (!stream.tasks.has(attempt.task!)) stream.tasks.set(attempt.task!, ++stream.count);
  const handler = new TokenHandler(attempt, String(stream.tasks.get(attempt.task!)), stream.name);
  (config.callbacks as CallbackManager).addHandler(handler, true);
  return Storage.runWithConfig(config, () => {
    // Callbacks that a node passes to a model take the place of the implicit ones, and a hook survives that.
    if (getContextVariable(TOKENS) === undefined) registerConfigureHook({ contextVar: TOKENS });
    setContextVariable(TOKENS, handler);
    return work();
  });
}
