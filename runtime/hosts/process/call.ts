// One call to a graph, from its input to its result.
import { isResume, type Resume } from "../../dsl/commands.js";
import { aborted, onAbort } from "../../engine/abort.js";
import { Execution, type Observer, type Thread } from "../../engine/execution.js";
import { askingsOf, newFrame, type Asking, type Frame } from "../../engine/frame.js";
import { applyInput, checkInput, pick } from "../../engine/input.js";
import { execute } from "../../engine/loop.js";
import type { Machine, Values } from "../../engine/machine.js";
import { GraphError } from "../../dsl/errors.js";
import type { Options } from "../../threads/graph.js";
import { checkOptions, threadOf } from "./options.js";
import type { Control } from "./stream.js";

export async function call(
  load: () => Machine,
  input: unknown,
  options: Options,
  observer?: Observer,
  control?: Control,
): Promise<Values> {
  const machine = load();
  checkOptions(machine, options);
  const { signal, context = {}, concurrency, store, pauseBefore } = options;
  const calls =
    options.thread === undefined && options.checkpoint === undefined ? undefined : threadOf(machine, options);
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
      observers: [thread, observer].filter((one) => one !== undefined),
      thread,
      store,
      pauseBefore,
      steps: 0,
      yielded: 0,
    }));
    thread?.started(root);
    listen((error, reason) => root.stop(error, reason));
    return machine.adapter?.around(root, options.langchain, () => execute(root)) ?? execute(root);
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
    await (calls
      ? calls.call(given, options, run)
      : run(newFrame(applyInput(machine, machine.initial(), given as Values))));
  } catch (error) {
    if (execution?.owns(error)) error.state = execution.frame.state;
    throw error;
  } finally {
    stop = undefined;
    forget?.();
  }
  const { frame } = execution!;
  // A thread can hold questions that an earlier build asked.
  return resultWith(machine, frame, control, (calls ?? machine.abilities)?.askingsOf(frame) ?? []);
}

/** What a call returns that has ended or paused on `frame`. */
export function resultOf(machine: Machine, frame: Frame, control: Control | undefined): Values {
  return resultWith(machine, frame, control, askingsOf(frame));
}

function resultWith(machine: Machine, frame: Frame, control: Control | undefined, askings: Asking[]): Values {
  const output = pick(frame.state, machine.output);
  if (frame.tasks.length > 0) output["__interrupt__"] = askings.map(({ question }) => question);
  if (control)
    control.last = [...askings.map(({ event }) => event), { type: "done", step: frame.step, path: [], output }];
  return output;
}
