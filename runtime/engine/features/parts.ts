// Splits a node's work into parts that are tasks of their own: each pauses alone, and a thread keeps the finished ones.
import type { Run } from "../../dsl/run.js";
import { Pause, type Attempt } from "../attempt.js";
import { Execution } from "../execution.js";
import { newFrame, newTask, type Frame, type Task } from "../frame.js";
import { execute } from "../loop.js";
import type { Machine } from "../machine.js";
import { GraphError } from "../../dsl/errors.js";
import { seedOf } from "./keys.js";
import { parallel, performAll } from "./parallel.js";

/** No file can be named this, so no `run.call` is taken for it. */
const NAME = "/parts";

/**
 * Runs `work` once for each key, side by side, and gives the finished tasks in that order. `work` returns what a node
 * does. Keys must differ, since they are what a resume knows the parts by.
 */
export async function runParts(
  attempt: Attempt,
  keys: readonly string[],
  work: (key: string, run: Run) => unknown,
): Promise<Task[]> {
  const { execution: outer, node, visit, signal } = attempt;
  signal.throwIfAborted();
  const { migrate, nodes } = outer.machine;
  const perform = async (key: string, run: Run): Promise<unknown> => {
    const result = await work(key, run);
    onFinish?.();
    return result;
  };
  const machine: Machine = {
    ...outer.machine,
    name: NAME,
    stepper: parallel,
    nodes: { ...nodes, [node]: "each" },
    migrate: { nodes: migrate?.nodes ?? {} },
    recovers: [],
    initial: () => ({}),
    step: (name, phase, state, run, key) =>
      phase === "run" ? (perform(key as string, run!) as never) : outer.machine.step(name, phase, state, run, key),
  };
  const fresh: Frame = { ...newFrame({}), exits: [], step: outer.frame.step, inline: true, seed: seedOf(attempt) };
  const { thread } = outer.call;
  const frame = thread ? thread.calling(attempt, machine, keys)(fresh) : unsaved(attempt, keys, fresh);
  const onFinish = thread?.splitting(attempt);
  // The state may have been edited since the pause, so that the parts are no longer the same.
  const saved = new Map(frame.tasks.map((task) => [task.sent!.payload, task]));
  frame.tasks = keys.map(
    (payload) => saved.get(payload) ?? { ...newTask(node, attempt.task!.cause, { payload }), visit },
  );

  const inner = new Execution(machine, frame, outer.call, outer, outer.path);
  inner.caller = attempt;
  const stop = (): void =>
    inner.stop(new GraphError("aborted", "The node was stopped", { cause: signal.reason }), signal.reason);
  signal.addEventListener("abort", stop);
  try {
    await execute(inner, performAll);
  } finally {
    signal.removeEventListener("abort", stop);
  }
  if (frame.tasks.every(({ status }) => status === "done")) return frame.tasks;
  attempt.task!.status = "paused";
  throw new Pause();
}

const users = new WeakMap<Frame, Attempt>();

/** With no thread: the frame that an earlier attempt left for these parts, or else `fresh`. */
function unsaved(attempt: Attempt, keys: readonly string[], fresh: Frame): Frame {
  const children = (attempt.task!.children ??= []);
  const isLeft = (frame: Frame): boolean => users.get(frame) !== attempt && frame.tasks[0]?.sent?.payload === keys[0];
  const frame = children.find((child) => child.inline && isLeft(child)) ?? fresh;
  if (frame === fresh) children.push(frame);
  users.set(frame, attempt);
  return frame;
}
