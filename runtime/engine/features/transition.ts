// The step, for a host that runs tasks elsewhere. The host puts the results that it has into the frame's tasks, as `runTask`
// leaves them, and gets the tasks that can run next. In between, a call is plain data: its frame and its open steps.
import type { GraphError } from "../../dsl/errors.js";
import type { Execution } from "../execution.js";
import type { Failure, Frame, Task } from "../frame.js";
import { execute } from "../loop.js";
import { finishStep, startStep } from "../step.js";
import { runTask } from "../task.js";
import { refuseConflicts } from "./parallel.js";

/** A step that waits for tasks, in the graph inside the subgraph nodes of `path`. */
export interface OpenStep {
  path: readonly string[];
  /** What the graph has used of its proved bounds in this call: the steps taken, and the visits left. */
  steps: number;
  left: [node: string, visits: number][];
}

export interface StartedStep {
  step: OpenStep;
  execution: Execution;
  /** The tasks for the host to run, by their index in `execution.frame.tasks`. */
  places: number[];
}

interface Scheduler<Step> {
  /** Whether a node is a subgraph whose tasks are handed out one by one. One with `retry`, `timeout` or `calls` cannot be. */
  splits(path: readonly string[], node: string): boolean;
  /** What `runTask` has thrown for a task of this step. The step then fails without waiting for the others. */
  failureOf(step: Step, execution: Execution): GraphError | undefined;
}

/** With no step in either list, the call has ended or paused. */
interface Transition<Step> {
  /** Those of the given steps that are still open. After a failure, their tasks are to be stopped. */
  kept: Step[];
  started: StartedStep[];
  failure?: Failure | undefined;
}

/** Takes a call as far as it gets without running a node: it commits the steps that have all their results, and routes. */
export async function transition<Step extends OpenStep>(
  root: Execution,
  open: readonly Step[],
  scheduler: Scheduler<Step>,
): Promise<Transition<Step>> {
  const kept = new Map(open.map((step) => [frameAt(root.frame, step.path), step]));
  const started = new Map<Frame, StartedStep>();

  const drive = async (execution: Execution): Promise<boolean> => {
    await execute(execution, takeSteps);
    return kept.has(execution.frame) || started.has(execution.frame);
  };
  const takeSteps = async (execution: Execution): Promise<void> => {
    const { frame, path } = execution;
    const isSplit = ({ node }: Task): boolean => scheduler.splits(path, node);
    do {
      const step = kept.get(frame);
      if (step) reopen(execution, step, scheduler.failureOf(step, execution));
      else if (await startStep(execution)) {
        const places = frame.tasks.flatMap((task, place) => (isPending(task) && !isSplit(task) ? place : []));
        started.set(frame, { step: openStepOf(execution), execution, places });
      } else return;
      const subgraphs = execution.stopped ? [] : frame.tasks.filter(isPending).filter(isSplit);
      await Promise.all(subgraphs.map((task) => runTask(execution, task, drive)));
      if (execution.stopped || frame.tasks.some(isPending)) return;
      kept.delete(frame);
      started.delete(frame);
      refuseConflicts(execution);
    } while (finishStep(execution));
  };

  let failure: Failure | undefined;
  await drive(root).catch((error: unknown) => (failure = { error }));
  // The steps of a subgraph that has failed toward an `onError` are left behind.
  const frames = pendingFrames(root.frame);
  const among = <T>(steps: Map<Frame, T>): T[] => frames.flatMap((frame) => steps.get(frame) ?? []);
  return { kept: among(kept), started: failure ? [] : among(started), failure };
}

function openStepOf({ path, steps, visits }: Execution): OpenStep {
  const bounded = [...visits].filter(([, { left }]) => left < Infinity);
  return { path, steps, left: bounded.map(([node, { left }]) => [node, left]) };
}

function reopen(execution: Execution, { steps, left }: OpenStep, failure: GraphError | undefined): void {
  if (failure) throw execution.own(failure);
  execution.steps = steps;
  for (const [node, visits] of left) execution.visitsOf(node).left = visits;
}

function isPending({ status }: Task): boolean {
  return status === "pending";
}

function pendingFrames(frame: Frame): Frame[] {
  return [frame, ...frame.tasks.filter(isPending).flatMap(({ children = [] }) => children.flatMap(pendingFrames))];
}

interface Nested<F> {
  tasks: { node: string; children?: F[] | undefined }[];
  call?: unknown;
}

/** The frame of the subgraph at `path`, saved or not. */
export function frameAt<F extends Nested<F>>(root: F, path: readonly string[]): F {
  return path.reduce(
    (frame, name) => frame.tasks.find(({ node }) => node === name)!.children!.find(({ call }) => !call)!,
    root,
  );
}
