import { messageOf, Refusal, show } from "../dsl/errors.js";
import { Attempt } from "./attempt.js";
import type { Execution } from "./execution.js";
import type { Task } from "./frame.js";
import type { Next } from "./machine.js";

export function isPromise(candidate: unknown): candidate is PromiseLike<unknown> {
  return typeof (candidate as PromiseLike<unknown> | null | undefined)?.then === "function";
}

export function unknownRoute(found: unknown, expected: readonly unknown[]): Refusal {
  const choices = expected.length > 0 ? `only to ${expected.map(show).join(", ")}` : "nowhere";
  return new Refusal(`led to ${show(found)}, but as built it leads ${choices}`);
}

/** Checks that a router or a `goto` chose one of the targets that the compiler saw. */
export function one(choice: unknown, targets: readonly string[]): Next | Promise<Next> {
  if (targets.includes(choice as string)) return choice as string;
  if (isPromise(choice)) return Promise.resolve(choice).then((awaited) => one(awaited, targets));
  throw unknownRoute(choice, targets);
}

/** Looks up a router's label with its `to` table. */
export function labelled(label: unknown, to: (label: string) => Next | undefined): Next | Promise<Next> {
  if (isPromise(label)) return Promise.resolve(label).then((awaited) => labelled(awaited, to));
  const next = typeof label === "object" || label === undefined ? undefined : to(String(label as string));
  if (next === undefined) throw new Refusal(`chose the label ${show(label)}, which leads nowhere as built`);
  return next;
}

/** Where a finished task leads: by its `goto`, its `onError` or its edge, and with none of those `otherwise`. */
export function follow(execution: Execution, exit: Task, otherwise?: Next): Next | Promise<Next> {
  const attempt = new Attempt(execution, exit, true);
  let next: Next | Promise<Next> | undefined;
  try {
    const phase = exit.goto ? "goto" : exit.failure ? "onError" : "edge";
    next =
      execution.machine.step(exit.node, phase, execution.frame.state, attempt, exit.goto?.to) ??
      (exit.goto ? one(exit.goto.to, []) : otherwise);
    if (next === undefined) throw new Refusal("returned no goto, and has no edge");
  } catch (error) {
    attempt.close();
    return routerFailed(execution, exit, error);
  }
  if (next instanceof Promise) {
    return next.finally(() => attempt.close()).catch((error: unknown) => routerFailed(execution, exit, error));
  }
  attempt.close();
  return next;
}

function routerFailed(execution: Execution, exit: Task, error: unknown): never {
  if (error instanceof Refusal) throw execution.error("invalid-route", exit.node, error.message);
  throw execution.error("node-failed", exit.node, `failed in its router: ${messageOf(error)}`, { cause: error });
}
