import type { Schema } from "../dsl/schema.js";
import { GraphError, show, type ErrorCode } from "../dsl/errors.js";
import type { Store } from "../dsl/store.js";
import type { Attempt } from "./attempt.js";
import type { Count, Frame, Task } from "./frame.js";
import type { Machine } from "./machine.js";
import type { CallMeter, UsageKeeper } from "./meter.js";

/** What every event of a stream has. `path` is the subgraph nodes around it. */
export interface StreamEvent {
  type: string;
  step: number;
  path: readonly string[];
}

/** Follows a call as it runs. A promise that it returns holds the run back. */
export interface Observer {
  /** The call is about to run its own graph. */
  started?(root: Execution): Promise<void> | void;
  /** A task has finished or paused. */
  finished?(execution: Execution, task: Task): Promise<void> | void;
  /** A step's writes are in the state. */
  committed?(execution: Execution): void;
  /** The next step is known and has not started, or the run is over. */
  scheduled?(execution: Execution): Promise<void> | void;
  /** There is an event for the stream. */
  emitted?(event: StreamEvent): void;
}

/** What a run on a thread asks of it. The code behind this comes with the checkpointer. */
export interface Thread extends Observer, UsageKeeper {
  readonly id: string | undefined;
  /** Whether a breakpoint stops the frame's step. */
  holds(frame: Frame): boolean;
  /** A subgraph is about to run on this frame. */
  entered(machine: Machine, frame: Frame): void;
  answer(attempt: Attempt, question: unknown, schema: Schema | undefined): { answer: unknown } | undefined;
  /** Makes the run durable as it stands. */
  saveProgress(): Promise<void>;
  /** Runs `fn`, and keeps its result durably. */
  once(attempt: Attempt, key: string, fn: () => unknown): Promise<unknown>;
  /** Called at the moment of a `run.call`. What it returns gives the saved frame of that call, or else `fresh`. */
  calling(attempt: Attempt, machine: Machine, input: unknown): (fresh: Frame) => Frame;
  /** Gives a task its payload and its results of `run.once` as they were saved, since an attempt may have changed them. */
  retrying(task: Task): void;
  /** Called as a node splits into parts, and what it returns as each part finishes. */
  splitting(attempt: Attempt): () => void;
}

/** What a call shares with every graph nested in it. */
export interface Call {
  context: unknown;
  limits: Readonly<Record<string, number>> | undefined;
  /** How many more tasks may run beside the one that always may. */
  slots: number;
  observers: Observer[];
  thread: Thread | undefined;
  store: Store | undefined;
  pauseBefore: readonly string[] | undefined;
  meter?: CallMeter | undefined;
  /** The errors that this call made. Any other, a `GraphError` too, is a node's own failure. */
  errors?: WeakSet<object>;
  steps: number;
  /** When it last let timers run. */
  yielded?: number;
}

/** What one call knows of a node. */
interface NodeVisits {
  count: Count;
  /** Visits left under the proved bound. */
  left: number;
  ceiling?: Ceiling;
}

/** What a node's limit means in one call. */
export interface Ceiling {
  /** As the caller lowered it. */
  max: number;
  else: string | undefined;
  /** The limited nodes whose count this node sets back. */
  resets: string[];
}

/** One graph, running within one call. */
export class Execution {
  declare readonly machine: Machine;
  declare readonly frame: Frame;
  declare readonly call: Call;
  declare readonly parent: Execution | undefined;
  /** The attempt that this graph runs inside, if that is in this process. */
  declare caller?: Attempt;
  /** The subgraph nodes around this graph. */
  declare readonly path: readonly string[];
  /** The fields that the stream shows. */
  declare visible: readonly string[];
  declare stopped: GraphError | undefined;
  declare onStop: ((error: GraphError) => void) | undefined;
  /** Gets the tasks of each step whose writes are taken. */
  declare onCommit?: (tasks: readonly Task[]) => void;
  /** The attempts that must hear of a stop. */
  declare listening: Set<Attempt> | undefined;
  /** The steps that it has started, and its visits. Both count against the proved bounds. */
  declare steps: number;
  declare readonly visits: Map<string, NodeVisits>;

  constructor(machine: Machine, frame: Frame, call: Call, parent?: Execution, path: readonly string[] = []) {
    this.machine = machine;
    this.frame = frame;
    this.call = call;
    this.parent = parent;
    this.path = path;
    this.visible = machine.output;
    this.stopped = this.listening = undefined;
    this.steps = 0;
    this.visits = new Map();
  }

  /** A node's name as the caller knows it. */
  qualify(node: string): string {
    return [...this.path, node].join("/");
  }

  visitsOf(node: string): NodeVisits {
    let visits = this.visits.get(node);
    if (!visits) {
      const count = this.frame.counts.get(node) ?? { visits: 0, used: 0 };
      this.frame.counts.set(node, count);
      this.visits.set(node, (visits = { count, left: this.machine.bounds.visits[node] ?? Infinity }));
    }
    return visits;
  }

  /** Puts an event of this graph on the stream. */
  emit(type: string, details: object): void {
    for (const observer of this.call.observers)
      observer.emitted?.({ type, step: this.frame.step, path: [...this.path], ...details });
  }

  /** An error about a node. `problem` follows the node's name. */
  error(code: ErrorCode, node: string, problem: string, details?: { cause: unknown }): GraphError {
    const name = this.qualify(node);
    code = this.call.meter?.codeOf(details?.cause) ?? code;
    return this.own(new GraphError(code, `${show(name)} ${problem}`, { node: name, ...details }));
  }

  own(error: GraphError): GraphError {
    (this.call.errors ??= new WeakSet()).add(error);
    return error;
  }

  owns(error: unknown): error is GraphError {
    return !!this.call.errors?.has(error as object);
  }

  /** Ends this graph at once. Nodes that are still running see their signal, and their results are dropped. */
  stop(error: GraphError, reason: unknown = error): void {
    if (this.stopped) return;
    this.stopped = this.own(error);
    this.onStop?.(error);
    for (const attempt of this.listening ?? []) attempt.abort(reason);
  }
}
