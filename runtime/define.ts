import { Execution, type Observer } from "./engine/execution.js";
import { askingsOf, newFrame, questionsOf } from "./engine/frame.js";
import { applyInput, checkInput, pick } from "./engine/input.js";
import { execute } from "./engine/loop.js";
import type { Machine, MachineFactory, Values } from "./engine/machine.js";
import { isUpdate } from "./engine/task.js";
import { GraphError, show } from "./errors.js";
import type { Graph, GraphTypes, Options } from "./graph.js";
import { stream, type Control } from "./stream.js";

/** Forgets a machine's own types, which only the generated module needs. */
export function machine<State, Node extends string>(typed: Machine<State, Node>): Machine {
  return typed as unknown as Machine;
}

/** The graph that a generated module exports. Its spec is looked at on the first call, so importing never throws. */
export function define<T extends GraphTypes>(name: string, spec: unknown, factory: MachineFactory): Graph<T> {
  let bound: Machine | undefined;
  const load = (): Machine => (bound ??= factory(spec));
  const withPreset = (preset: Options): object => {
    const merge = (options?: Options): Options => ({
      ...preset,
      ...given(options),
      ...(isUpdate(preset.limits) &&
        isUpdate(options?.limits) && { limits: { ...preset.limits, ...given(options.limits) } }),
    });
    return {
      name,
      invoke: (input: unknown, options?: Options) => call(load, input, merge(options)),
      stream: (input: unknown, options?: Options) =>
        stream((observer, control) => call(load, input, merge(options), observer, control)),
      with: (options: Options) => withPreset(merge(options)),
    };
  };
  return withPreset({}) as Graph<T>;
}

/** A key that is `undefined` leaves its preset in force. */
function given<T extends object>(options: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(options ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}

const OPTIONS = ["context", "signal", "concurrency", "limits"];

function checkOptions(machine: Machine, options: Options): void {
  const refuse = (problem: string): never => {
    throw new GraphError("invalid-input", problem);
  };
  const isCount = (n: unknown, least: number): boolean => n === Infinity || (Number.isInteger(n) && +n! >= least);
  for (const key in options) if (!OPTIONS.includes(key)) refuse(`There is no option ${show(key)}`);
  if (!isCount(options.concurrency ?? 1, 1)) refuse("concurrency must be a whole number from 1");
  if (options.signal != null && typeof options.signal.addEventListener !== "function")
    refuse("signal must be an AbortSignal");
  if (options.limits != null && !isUpdate(options.limits)) refuse("limits must be a plain object, such as { node: 3 }");
  for (const [node, max] of Object.entries(options.limits ?? {})) {
    if (!machine.limited.includes(node)) refuse(`limits names ${show(node)}, which is no node with a limit`);
    if (!isCount(max ?? 0, 0)) refuse(`The limit of ${show(node)} must be a whole number from 0`);
  }
}

async function call(
  load: () => Machine,
  input: unknown,
  options: Options,
  observer?: Observer,
  control?: Control,
): Promise<Values> {
  const machine = load();
  checkOptions(machine, options);
  const { signal, context = {}, concurrency } = options;
  const frame = newFrame(machine.initial());
  const execution = new Execution(machine, frame, {
    context,
    limits: options.limits as Record<string, number> | undefined,
    slots: (concurrency ?? Infinity) - 1,
    observers: observer ? [observer] : [],
    steps: 0,
    yielded: 0,
  });
  const abort = (): void => {
    const cause: unknown = signal?.reason;
    execution.stop(new GraphError("aborted", "The run was aborted", cause ? { cause } : {}), cause);
  };
  if (control) control.stop = abort;
  if (signal?.aborted || control?.left) abort();
  const forget = signal && onAbort(signal, abort);
  try {
    // A schema may be async, and a stop does not wait for it.
    const checked = await new Promise<Values>((resolve, reject) => {
      if (execution.stopped) throw execution.stopped;
      execution.onStop = reject;
      checkInput(machine, input).then(resolve, reject);
    });
    frame.state = applyInput(machine, frame.state, checked);
    await execute(execution);
  } catch (error) {
    if (execution.owns(error)) error.state = frame.state;
    throw error;
  } finally {
    forget?.();
    if (control) Object.assign(control, { step: frame.step, askings: askingsOf(frame), stop: undefined });
  }
  const output = pick(frame.state, machine.output);
  return frame.tasks.length > 0 ? { ...output, __interrupt__: questionsOf(frame) } : output;
}

const aborts = new WeakMap<AbortSignal, Set<() => void>>();

function abortAll(this: AbortSignal): void {
  for (const abort of aborts.get(this)!) abort();
}

/** All the calls that share a signal share one listener, which goes with the last of them. */
function onAbort(signal: AbortSignal, abort: () => void): () => void {
  const calls = aborts.get(signal) ?? new Set();
  aborts.set(signal, calls.add(abort));
  signal.addEventListener("abort", abortAll);
  return () => {
    calls.delete(abort);
    if (calls.size === 0) signal.removeEventListener("abort", abortAll);
  };
}
