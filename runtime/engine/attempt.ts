import type { Run } from "../dsl/run.js";
import type { Execution } from "./execution.js";
import type { Failure, Task } from "./frame.js";

/** Unwinds a node that has paused. Catching it changes nothing: the task's status is what counts. */
export class Pause extends Error {
  override message = "The run is paused; do not catch this";
}

/** `randomUUID` is missing from pages that are not served securely. */
export function randomId(): string {
  return crypto.getRandomValues(new BigUint64Array(2)).reduce((text, part) => text + part.toString(36), "");
}

/** The `run.once`s of each task that are under way. */
const underWay = new WeakMap<Task, Map<string, { attempt: Attempt; result: Promise<unknown> }>>();

/** The `run` of one call to a node or router. What is costly, such as the signal, is made on first use. */
export class Attempt implements Run {
  declare readonly context: unknown;
  declare readonly node: string;
  declare readonly step: number;
  declare readonly visit: number;
  declare readonly error: unknown;
  declare readonly execution: Execution;
  /** Absent in a router. */
  declare readonly task: Task | undefined;
  declare over: boolean;
  /** The node has returned or thrown, and its calls are being waited for. */
  declare ending?: true;
  declare aborted?: Failure;
  /** The `run.call`s of this attempt. */
  declare calls?: Promise<unknown>[];
  declare private controller?: AbortController;

  constructor(execution: Execution, task: Task, isRouter?: boolean) {
    this.context = execution.call.context;
    this.node = task.node;
    this.step = execution.frame.step;
    this.visit = task.visit;
    this.error = (isRouter ? task.failure : task.cause)?.error;
    this.execution = execution;
    this.task = isRouter ? undefined : task;
    this.over = false;
  }

  get signal(): AbortSignal {
    if (!this.controller) {
      const { execution, aborted } = this;
      this.controller = new AbortController();
      if (aborted || execution.stopped) this.controller.abort(aborted?.error ?? execution.stopped);
      else if (!this.over) (execution.listening ??= new Set()).add(this);
    }
    return this.controller.signal;
  }

  get thread(): string | undefined {
    return this.execution.call.thread?.id;
  }

  get store(): Run["store"] {
    const { store } = this.execution.call;
    if (!store) throw new Error("run.store needs a store; pass the option `store`, such as memoryStore()");
    return store;
  }

  get emit(): Run["emit"] {
    return (data) => this.tell("custom", { data });
  }

  /** Puts an event of this node on the stream, unless it comes too late. */
  tell(type: string, details: object): void {
    const { execution, node } = this;
    if (this.over || execution.stopped) return;
    for (const observer of execution.call.observers) observer.told?.(execution, type, { node, ...details });
  }

  get interrupt(): Run["interrupt"] {
    return (value, schema) => {
      const task = this.live("interrupt");
      const found = this.execution.call.thread?.answer(this, value, schema);
      if (found) return found.answer as never;
      task.question = { id: task.asked?.id ?? randomId(), value };
      task.asked = undefined;
      task.status = "paused";
      throw new Pause();
    };
  }

  get once(): Run["once"] {
    return async <T>(key: string, fn: () => T): Promise<Awaited<T>> => {
      const task = this.live("once");
      const kept = (task.kept ??= new Map());
      if (kept.has(key)) return kept.get(key) as Awaited<T>;
      if (!underWay.has(task)) underWay.set(task, new Map());
      const running = underWay.get(task)!;
      const earlier = running.get(key);
      if (earlier?.attempt === this) return (await earlier.result) as Awaited<T>;
      // A retry waits for what a failed attempt has begun. What has timed out may never end.
      if (earlier && !earlier.attempt.aborted) {
        await earlier.result.catch(() => {});
        return await this.once(key, fn);
      }
      const { thread } = this.execution.call;
      const keep = async (): Promise<unknown> => {
        if (thread) return thread.once(this, key, fn);
        const result = await fn();
        // An attempt that timed out may finish late, and must not replace what its successor has used.
        if (!this.over || !kept.has(key)) kept.set(key, result);
        return result;
      };
      const result = keep().finally(() => running.get(key)?.attempt === this && running.delete(key));
      running.set(key, { attempt: this, result });
      return (await result) as Awaited<T>;
    };
  }

  get call(): Run["call"] {
    const start = async (spec: unknown, input: unknown): Promise<never> => {
      const { execution, node } = this;
      this.live("call", true);
      const call = execution.machine.call?.(node, this, spec, input);
      if (!call) throw execution.error("stale", node, "calls a graph that the build did not see; run graphc build");
      (this.calls ??= []).push(call);
      return (await call) as never;
    };
    return (spec, input) => {
      const call = start(spec, input);
      // A stop or a pause rejects every call of a node, those that it has not come to await too.
      call.catch(() => {});
      return call;
    };
  }

  /** The task, if this attempt may still act on it. */
  private live(method: string, besidePause?: boolean): Task {
    const { task, aborted, execution } = this;
    if (!task) throw new Error(`A router cannot use run.${method}; use it in a node`);
    if (aborted || execution.stopped) throw aborted?.error ?? execution.stopped;
    if (this.over) throw new Error(`run.${method} was used after its node had finished`);
    // Calls that run side by side pause on their own, so one that has paused does not hold back the next.
    if (besidePause ? task.question : task.status === "paused") throw new Pause();
    return task;
  }

  abort(reason: unknown): void {
    this.aborted ??= { error: reason };
    this.close();
    this.controller?.abort(reason);
  }

  close(): void {
    this.over = true;
    this.execution.listening?.delete(this);
  }
}
