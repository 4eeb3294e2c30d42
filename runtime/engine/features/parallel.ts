import { commandOf, END, isOverwrite, type Send } from "../../dsl/commands.js";
import { refuse, updatesOf } from "../commit.js";
import type { Execution } from "../execution.js";
import { newTask, type Task } from "../frame.js";
import type { Next, Stepper } from "../machine.js";
import { follow, isPromise, labelled, unknownRoute } from "../routes.js";
import { runTask } from "../task.js";
import { Refusal, show, type GraphError } from "../../dsl/errors.js";
import { admit } from "./admit.js";

/** Checks a route that may be a list or hold sends. An empty list skips each node that it could have sent to. */
export function many(choice: unknown, targets: readonly string[], sends: readonly string[] = []): Next | Promise<Next> {
  if (isPromise(choice)) return Promise.resolve(choice).then((awaited) => many(awaited, targets, sends));
  const list: unknown[] = Array.isArray(choice) ? choice : [choice];
  for (const item of list) {
    if (commandOf(item) === "send") checkSend(item as Send, sends);
    else if (!targets.includes(item as string)) throw unknownRoute(item, targets);
  }
  return list.length > 0 ? (list as Next) : sends.map((skip) => ({ skip }));
}

/** The same, for a list of labels and sends. */
export function manyLabelled(
  choice: unknown,
  to: (label: string) => Next | undefined,
  sends: readonly string[] = [],
): Next | Promise<Next> {
  if (isPromise(choice)) return Promise.resolve(choice).then((awaited) => manyLabelled(awaited, to, sends));
  const list: unknown[] = Array.isArray(choice) ? choice : [choice];
  if (list.length === 0) return many(list, [], sends);
  return list.flatMap((item) =>
    commandOf(item) === "send" ? checkSend(item as Send, sends) : (labelled(item, to) as Next),
  );
}

function checkSend(send: Send, sends: readonly string[]): Send {
  if (!sends.includes(send.node)) throw unknownRoute(send.node, sends);
  return send;
}

/** Follows each `goto`, and each node's edge and `onError` once, however many of its tasks have finished. */
async function route(execution: Execution): Promise<void> {
  const { frame } = execution;
  const followed = new Set<string>();
  const recovered = new Set<string>();
  const isNew = ({ goto, failure, node }: Task): boolean => {
    const seen = failure ? recovered : followed;
    return goto !== undefined || seen.size < seen.add(node).size;
  };
  const triggers = [...frame.triggers];
  for (let exits = frame.exits.filter(isNew); exits.length > 0;) {
    // An empty fan-out to a node with no edge ends its branch.
    const routes = await Promise.all(exits.map(async (exit) => follow(execution, exit, exit.skipped ? [] : undefined)));
    const skipped: Task[] = [];
    exits.forEach(({ failure }, index) => {
      const next = routes[index]!;
      for (const item of typeof next === "string" ? [next] : next) {
        if (item === END) continue;
        if (typeof item === "string") triggers.push(newTask(item, failure));
        else if ("skip" in item) skipped.push({ ...newTask(item.skip), skipped: true });
        else triggers.push(newTask(item.node, failure, { payload: item.payload }));
      }
    });
    exits = skipped.filter(isNew);
  }
  if (execution.stopped) throw execution.stopped;
  frame.triggers = triggers;
  frame.exits = [];
}

/** Tasks start this many at a time, a microtask apart, so that quick ones are done and gone before the rest take memory. */
const BURST = 32;

/**
 * Runs the step's tasks. One worker runs on the slot of whatever started this graph, and each other takes a free slot
 * of the call, so nested graphs share one `concurrency` and cannot deadlock on it.
 */
export async function performAll(execution: Execution): Promise<void> {
  const { call, frame } = execution;
  const pending = frame.tasks.filter((task) => task.status === "pending");
  await new Promise<void>((resolve) => {
    let started = 0;
    let workers = 0;
    let isBetweenBursts = false;
    const work = async (): Promise<void> => {
      workers++;
      try {
        while (started < pending.length && !execution.stopped) {
          await runTask(execution, pending[started++]!);
          addWorkers(1);
        }
      } catch (error) {
        execution.stop(error as GraphError);
      }
      if (--workers > 0) call.slots++;
      else resolve();
    };
    const addWorkers = (reserved: number): void => {
      for (let added = 0; !isBetweenBursts && started + reserved < pending.length && call.slots > 0; added++) {
        if (execution.stopped) return;
        if (added === BURST) {
          isBetweenBursts = true;
          void Promise.resolve().then(() => ((isBetweenBursts = false), addWorkers(0)));
          return;
        }
        call.slots--;
        void work();
      }
    };
    void work();
    addWorkers(0);
  });
  if (!execution.stopped && frame.tasks.length > 1) refuseConflicts(execution);
}

/** Two tasks may not write a field that keeps one write, nor may one overwrite a field that another writes. */
export function refuseConflicts(execution: Execution): void {
  const { machine, frame } = execution;
  const writers = new Map<string, { task: Task; alone: boolean }>();
  for (const task of frame.tasks) {
    for (const update of updatesOf(task)) {
      for (const field in update) {
        const write = update[field];
        const isValue = machine.fields[field] === "value";
        if (write === undefined && !isValue) continue;
        const alone = (machine.replaces?.(field) ?? isValue) || isOverwrite(write);
        const other = writers.get(field);
        if (!other) writers.set(field, { task, alone });
        else if (other.task === task) other.alone ||= alone;
        else if (alone || other.alone) {
          const rival = other.task.node === task.node ? "another of its tasks" : show(other.task.node);
          const refusal = new Refusal(`wrote ${show(field)} in the same step as ${rival}; one write would be lost`);
          refuse(execution, other.task, refusal);
          throw refuse(execution, task, refusal);
        }
      }
    }
  }
}

/** The step of a graph whose tasks can run side by side. */
export const parallel: Stepper = { route, admit, perform: performAll };
