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
  /** Sees to the `run.call`s that the node leaves behind. */
  declare end?: () => Promise<void>;
  /** Takes the node's subgraph on in place of the loop. Gives whether that now waits for tasks that run elsewhere. */
  declare drive?: (child: Execution) => Promise<boolean>;
  /** `drive` has said so, and the task stays pending. */
  declare isWaiting?: boolean;
  /** Lets go of the model calls that the node leaves behind. */
  declare onClose?: () => void;
  /** Hears what a `run.call` or a `run.spend` rejects with, which a library may keep from the node. */
  declare onRejection?: (error: unknown) => void;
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
      this.controller = new AbortController();
      if (this.aborted || this.execution.stopped) this.controller.abort(this.aborted?.error ?? this.execution.stopped);
      else if (!this.over) (this.execution.listening ??= new Set()).add(this);
    }
    return this.controller.signal;
  }

  get thread(): string | undefined {
    return this.execution.call.thread?.id;
  }

  get store(): Run["store"] {
    if (this.execution.call.store) return this.execution.call.store;
    throw new Error("run.store needs a store; pass the option `store`, such as memoryStore()");
  }

  get emit(): Run["emit"] {
    return (data) => this.publish("custom", { data });
  }

  /** Puts an event of this node on the stream, unless it comes too late. */
  publish(type: string, details: object): void {
    if (!this.over && !this.execution.stopped) this.execution.emit(type, { node: this.node, ...details });
  }

  get interrupt(): Run["interrupt"] {
    return (value, schema) => this.built(this.execution.machine.abilities).interrupt(this, value, schema) as never;
  }

  get once(): Run["once"] {
    return (key, fn) => this.built(this.execution.machine.abilities).once(this, key, fn) as never;
  }

  get call(): Run["call"] {
    return (spec, input) => this.built(this.execution.machine.abilities).call(this, spec, input) as never;
  }

  get spend(): Run["spend"] {
    return (model, fn, usageOf) => this.built(this.execution.call.meter).spend(this, model, fn, usageOf) as never;
  }

  get usage(): Run["usage"] {
    return this.built(this.execution.call.meter).usage(this);
  }

  /** A part that the module lacks stops the run, so that a node cannot catch that and go on as if it had paused. */
  private built<Part>(part: Part | undefined): Part {
    if (part) return part;
    const { execution, node } = this;
    execution.stop(execution.error("stale", node, "has changed since this module was generated; run graphc build"));
    throw execution.stopped;
  }

  abort(reason: unknown): void {
    this.aborted ??= { error: reason };
    this.close();
    this.controller?.abort(reason);
  }

  close(): void {
    this.over = true;
    this.execution.listening?.delete(this);
    this.onClose?.();
  }
}
