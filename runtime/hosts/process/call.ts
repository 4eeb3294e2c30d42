// One call to a graph, from its input to its result.
import { isResume, type Resume } from "../../dsl/commands.js";
import { aborted, onAbort } from "../../engine/abort.js";
import { Execution, type Observer, type StreamEvent, type Thread } from "../../engine/execution.js";
import { newFrame, type OpenQuestion, type Frame } from "../../engine/frame.js";
import { applyInput, checkInput, pick } from "../../engine/input.js";
import { execute } from "../../engine/loop.js";
import type { Machine, Values } from "../../engine/machine.js";
import { GraphError } from "../../dsl/errors.js";
import type { Options } from "../../threads/graph.js";
import { checkOptions, threadOf } from "./options.js";
import type { StreamControl } from "./stream.js";

export async function call(
  load: () => Machine,
  input: unknown,
  options: Options,
  observer?: Observer,
  control?: StreamControl,
): Promise<Values> {
  const machine = load();
  checkOptions(machine, options);
  const { signal, context = {}, concurrency, store, pauseBefore } = options;
  const needsThread = [options.thread, options.checkpoint, options.metadata].some((given) => given !== undefined);
  const calls = needsThread ? threadOf(machine, options) : undefined;
  const goesOn = input === null || isResume(input);
  if (goesOn && !calls)
    throw new GraphError("invalid-resume", "There is nothing to go on with, since this call has no thread");

  let execution: Execution | undefined;
  let stop: ((error: GraphError, reason: unknown) => void) | undefined;
  const abort = (): void => stop?.(aborted(signal?.reason), signal?.reason);
  const listen = (listener: NonNullable<typeof stop>): void => {
    stop = listener;
    if (signal?.aborted || control?.left) abort();
  };
  const run = (frame: Frame, thread?: Thread): Promise<void> => {
    const root = (execution = new Execution(machine, frame, {
      context,
      limits: options.limits as Record<string, number> | undefined,
      slots: (concurrency ?? Infinity) - 1,
      observers: [thread, observer].filter((one) => !!one),
      thread,
      store,
      pauseBefore,
      steps: 0,
    }));
    listen((error, reason) => root.stop(error, reason));
    machine.meter?.open?.(root, options);
    const work = (): Promise<void> =>
      machine.adapter?.around(root, (options as Values)[machine.adapter.option], () => execute(root)) ?? execute(root);
    // An async function here would add a tenth to the memory of a run that waits.
    const starts = root.call.observers.flatMap((one) => one.started?.(root) ?? []);
    return starts.length > 0 ? Promise.all(starts).then(work) : work();
  };

  if (control) control.stop = abort;
  const forget = signal && onAbort(signal, abort);
  try {
    // A schema may be async, and a stop does not wait for it.
    const given = await new Promise<Values | Resume | null>((resolve, reject) => {
      listen(reject);
      if (goesOn) resolve(input);
      else checkInput(machine, input).then(resolve, reject);
    });
    await (calls ? calls.call(given, run) : run(newFrame(applyInput(machine, machine.initial(), given as Values))));
  } catch (error) {
    if (execution?.owns(error)) error.state = execution.frame.state;
    throw error;
  } finally {
    stop = undefined;
    forget?.();
  }
  // A thread can hold questions that an earlier build asked.
  return resultOf(
    machine,
    execution!.frame,
    (calls ?? machine.abilities)?.openQuestionsOf(execution!.frame) ?? [],
    observer,
  );
}

/** What a call returns that has ended or paused on `frame`. `observer` gets the events that close its stream. */
export function resultOf(machine: Machine, frame: Frame, open: OpenQuestion[], observer: Observer | undefined): Values {
  const output = pick(frame.state, machine.output);
  if (frame.tasks.length > 0) output["__interrupt__"] = open.map(({ question }) => question);
  for (const { event } of open) observer?.emitted?.(event as StreamEvent);
  observer?.emitted?.({ type: "done", step: frame.step, path: [], output } as StreamEvent);
  return output;
}
