// What the model requests of one node, router or tool call share. The SDK turns a throw into a part of its result, so what
// must stop the node is also kept here, and thrown when the node ends.
import type { GraphError } from "../../dsl/errors.js";
import type { Run } from "../../dsl/run.js";
import { Attempt, Pause } from "../../engine/attempt.js";
import { isOverBudget } from "../../engine/features/retry-advice.js";
import { isRecoverable } from "../../engine/task.js";
import { asyncContext, type AsyncContext } from "../../usage/nesting.js";
import type { Reply } from "./replies.js";

export interface OpenRequest {
  abort(reason: unknown): void;
  /** Its node has ended. */
  leave(): Promise<unknown>;
}

export class RequestScope {
  readonly run: Run;
  /** Those that have come to their end. */
  readonly replies: Reply[] = [];
  /** The requests under way, and those that have failed and that the SDK may send again. */
  readonly requests = new Set<OpenRequest>();
  /** The nodes of other runs that this one is inside, innermost first. */
  around: readonly RequestScope[] = [];
  /** What the latest stream has failed with. */
  failure: unknown;
  /** Whether `inScope` sees to its end, which it does not in a graph that runs under another library. */
  isWatched = false;
  private fatal: { error: unknown } | undefined;
  private isListening = false;

  constructor(run: Run) {
    this.run = run;
  }

  /** Throws if no further request may leave. */
  check(): void {
    const { run } = this;
    run.signal.throwIfAborted();
    if (run instanceof Attempt && run.task?.status === "paused") throw new Pause();
    this.rethrow();
  }

  rethrow(): void {
    if (this.fatal) throw this.fatal.error;
  }

  add(request: OpenRequest): void {
    this.requests.add(request);
    if (this.isListening) return;
    this.isListening = true;
    // One listener serves all, since a signal warns at ten.
    const { signal } = this.run;
    signal.addEventListener("abort", () => this.requests.forEach((one) => one.abort(signal.reason)));
  }

  /** Keeps an error that the node may never see: that of a stream, or any once the SDK may be running a tool. */
  note(error: unknown, isStream = false): void {
    const { run } = this;
    if (!(run instanceof Attempt) || !(isStream || this.replies.some(({ calls }) => calls.size > 0))) return;
    if (!isOverBudget(error) && isRecoverable(run.execution, error)) return;
    this.fatal ??= { error };
    if (!this.isWatched && !run.over) run.execution.stop(error as GraphError);
  }
}

const scopes = new WeakMap<Run, RequestScope>();
let current: AsyncContext<RequestScope> | undefined;

export function scopeOf(run: Run): RequestScope {
  const known = scopes.get(run);
  if (known) return known;
  const scope = new RequestScope(run);
  scopes.set(run, scope);
  if (run instanceof Attempt) run.onRejection = (error) => scope.note(error);
  return scope;
}

/** A plain tool has only the `run` of its node, and its requests belong to its own call. */
export function innermostScope(run: Run): RequestScope {
  const scope = current?.getStore();
  const { execution } = (scope?.run ?? {}) as Partial<Attempt>;
  return execution?.frame.inline && execution.caller === run ? scope! : scopeOf(run);
}

/** Runs the work of a node, a tool call or a router. It gives a promise only if the work does. */
export function inScope(attempt: Attempt, work: () => unknown): unknown {
  const { call } = attempt.execution;
  const scope = scopeOf(attempt);
  const outer = current?.getStore();
  scope.isWatched = true;
  if (outer) scope.around = [outer, ...outer.around].filter(({ run }) => (run as Attempt).execution.call !== call);
  const result = call.meter ? (current ??= asyncContext()).run(scope, work) : work();
  return typeof (result as Partial<PromiseLike<unknown>> | undefined)?.then === "function"
    ? ended(scope, result)
    : result;
}

async function ended(scope: RequestScope, result: unknown): Promise<unknown> {
  try {
    return await result;
  } catch (error) {
    // These are the SDK's words for any stream that has failed, and `retry` needs the cause.
    throw (error as Error | undefined)?.name === "AI_NoOutputGeneratedError" ? (scope.failure ?? error) : error;
  } finally {
    if (scope.requests.size > 0) await Promise.all([...scope.requests].map((request) => request.leave()));
    scope.rethrow();
  }
}
