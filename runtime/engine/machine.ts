import type { Send } from "../dsl/commands.js";
import type { FieldKind } from "../dsl/fields.js";
import type { Effect, Run } from "../dsl/run.js";
import type { Schema } from "../dsl/schema.js";
import type { SavedClass } from "../dsl/saved.js";
import type { Budget } from "../dsl/usage.js";
import type { Accepts } from "./accepts.js";
import type { Attempt } from "./attempt.js";
import type { AccessAhead, SavedTypes } from "./changes.js";
import type { Execution } from "./execution.js";
import type { OpenQuestion, Frame, Task } from "./frame.js";
import type { Meter } from "./meter.js";
import type { RunProgress } from "./rule-memory.js";

/** Stands for the graph's `start` where a node's name is expected. */
export const START = "__start__";

export type Values = Record<string, unknown>;

/** The lists and objects that this step has copied. Nobody else has seen them, so later writes go in place. */
export type Copies = Set<unknown>;

/** The worst case of one call. `null` where there is no bound. */
export interface Bounds {
  readonly steps: number | null;
  readonly visits: Readonly<Record<string, number | null>>;
}

export interface Limit {
  max: number;
  else?: string;
  per?: string;
}

export interface Migration {
  version?: number;
  nodes?: Readonly<Record<string, string>>;
  state?: (old: Values, from: number) => unknown;
}

/** An empty fan-out: the `each` node does not run, and its edge is followed. */
export interface Skip {
  skip: string;
}

/** A route that has passed its check. */
export type Next = string | readonly (string | Send | Skip)[];

/** The three parts of a step that differ when several tasks can share it. */
export interface Stepper {
  /** Turns the frame's exits into triggers. */
  route(execution: Execution): Promise<void> | void;
  /** Turns the frame's triggers into the tasks of the next step. */
  admit(execution: Execution): void;
  /** Runs the frame's tasks. With none given, the loop runs the one task itself. */
  perform?(execution: Execution): Promise<void>;
  /** Comes before the frame's tasks run, on a resume too, and gives whether they may. */
  start?(execution: Execution): true | Promise<boolean>;
}

/** What a thread and a host ask of a graph that has rules, or that has a graph with rules inside it. */
export interface RuleKeeper {
  /** All that tells its own rules from any others, but for the bodies of their functions. */
  shapes: readonly string[];
  /** `update` has been applied to the frame's state. Gives the frames of the subgraphs that it has reached too. */
  edited(frame: Frame, update: Values): Frame[];
  /** The keys of its `fresh` rules whose node is known not to have started in the step that a checkpoint is at. */
  unused(progress: RunProgress): string[];
  /** A branch starts from the frame. It loses the approvals of all `fresh` rules but the `unused`. */
  branched(frame: Frame, unused: readonly string[]): void;
}

/** The parts of `run` that a bundle holds only if a function of the graph may use them. */
export interface Abilities {
  interrupt(attempt: Attempt, question: unknown, schema: Schema | undefined): unknown;
  once(attempt: Attempt, key: string, fn: (effect: Effect) => unknown): Promise<unknown>;
  call(attempt: Attempt, spec: unknown, input: unknown): Promise<unknown>;
  openQuestionsOf(frame: Frame): OpenQuestion[];
}

/** Serves the nodes that declare a limit. */
export interface Limiter {
  /** The trigger itself if its node may run `tasks` more times, or else the one that takes its place, if any. */
  pass(execution: Execution, trigger: Task, tasks: number): Task | undefined;
  /** The same for the one trigger of a graph that runs a node at a time, and for each that takes its place. */
  passAlone(execution: Execution, triggers: Task[]): Task[];
  /** Sets back the counts that are `per` a node of the step that has just been scheduled. */
  reset(execution: Execution): void;
}

export interface Forwarded {
  /** The edit, with the ids that its messages have got. */
  update: Values;
  reached: Frame[];
}

/** What a library's adapter adds to a graph that uses it. The core knows a model library through this alone. */
export interface Adapter {
  /** The name of its option in a call. */
  option: string;
  /** What the graph's threads may hold, beside the checkpointer's own classes. */
  classes: readonly SavedClass[];
  /** Surrounds the running of one call. `settings` is the adapter's own option. */
  around(root: Execution, settings: unknown, work: () => Promise<void>): Promise<void>;
  /** Surrounds one attempt at a node's function. `isGuarded` says that the node has a `retry` or a `timeout`. */
  aroundNode(run: Run, input: unknown, work: () => unknown, isGuarded: boolean): unknown;
  aroundRouter?(run: Run, work: () => unknown): unknown;
  /** Reads to their end the streams that the calling node has open, since a call of `run.spend` may be waiting for them. */
  readAhead?(): void;
  /** Calls an object of the library that stands in the place of a node's function. */
  invoke?(object: unknown, s: unknown, run: Run): unknown;
  /** The state of a run that is being dropped, with what its finished tool calls wrote. */
  salvage?(machine: Machine, frame: Frame): Values;
  /** Gives the messages that an edit is about to add to the subgraphs that are under way. */
  forward?(machine: Machine, frame: Frame, update: Values): Forwarded;
  /** Mends the state that a new run on a thread starts from, given what the last run left. */
  settle(machine: Machine, left: Values, state: Values): Values;
}

/**
 * What a node's case is asked, and its answer. Where the node goes is asked apart from `run`, since that comes after the
 * step's commit, and perhaps in another process.
 */
export interface Phases {
  limit: Limit;
  /** The nodes that can still reach a join. */
  join: readonly string[];
  /** The graphs that it gives to `run.call`. */
  callees: readonly object[];
  /** The most model calls in one attempt. */
  calls: number;
  run: unknown;
  goto: Next | Promise<Next>;
  onError: Next | Promise<Next>;
  edge: Next | Promise<Next>;
}

/** What the compiler writes for one graph. The step loop knows a graph through this alone. */
export interface Machine<State = Values, Node extends string = string> {
  name: string;
  bounds: Bounds;
  stepper: Stepper;
  adapter?: Adapter;
  abilities?: Abilities;
  /**
   * The nodes whose questions vary in nothing that is used afterwards, each with a mark of its build and its function. An
   * earlier release wrote none, and all the nodes of its modules count as such.
   */
  byOrder?: Readonly<Record<string, readonly [build: string, fn: unknown]>>;
  /** The nodes that use, after a pause, what varies in the input of a `run.call`. A call of theirs is found by input alone. */
  byInput?: readonly string[];
  limiter?: Limiter;
  rules?: RuleKeeper;
  /** Only that of the outermost graph is used. */
  meter?: Meter;
  budget?: Budget;
  /** On the outermost graph: some function may read `run.usage`, so calls get a price though nothing else shows one. */
  readsUsage?: boolean;
  fields: Readonly<Record<string, FieldKind>>;
  nodes: Readonly<Record<string, "run" | "each" | "graph">>;
  subgraphs?: Readonly<Record<string, Machine>>;
  migrate?: Migration;
  /** From where a field with no initial value may be read before it is written, and from where it is sure to be written. */
  readsAhead?: readonly AccessAhead[];
  writesAhead?: readonly AccessAhead[];
  /** With a `migrate.version`: what a thread of a lower one may hold beside its state. */
  savedTypes?: SavedTypes;
  /** On the outermost graph, for a server. A module of an earlier release has none. */
  accepts?: Accepts;
  input: readonly string[];
  required?: readonly string[];
  output: readonly string[];
  /** Runs an input through the spec's `inputSchema`. */
  validate?: (machine: Machine, input: Values) => Promise<Values>;
  /** The nodes that declare a limit, those of subgraphs as `"sub/inner"`. */
  limited?: readonly string[];
  /** The state before any input. */
  initial(): Partial<State>;
  /** Whether a field keeps only its last write. Absent if just the `value` fields do. */
  replaces?(field: string): boolean | undefined;
  /** What a field holds after one write. */
  reduce(s: State, field: string, write: unknown, copies: Copies | undefined): unknown;
  /**
   * The module's `switch`, with a case for each node. It gives nothing for a phase that the node lacks, and `START` is
   * asked only for its edge. `given` is the payload of a send, or the target of a `goto`.
   */
  step<P extends keyof Phases>(
    node: Node | typeof START,
    phase: P,
    s?: State,
    run?: Run,
    given?: unknown,
  ): Phases[P] | undefined;
  /** The nodes with an `onError`. */
  recovers?: readonly Node[];
  /** The joins in reverse postorder. */
  joins?: readonly Node[];
  /** Serves `run.call`. */
  call?(node: Node, run: Run, spec: unknown, input: unknown): Promise<unknown> | undefined;
}

/** Binds a machine to the functions of its spec. */
export type MachineFactory = (spec: unknown) => Machine;

/** What every object inherits, such as `toString`, is no string. */
export function isField(machine: Machine, name: string): boolean {
  return typeof machine.fields[name] === "string";
}

/** A machine as a generated module writes it. */
interface MachineSource<State, Node extends string> extends Omit<Machine, "reduce" | "step"> {
  reduce(s: State, field: keyof State, write: unknown, copies: Copies | undefined): unknown;
  step(node: Node | typeof START, phase: keyof Phases, s: State, run: Run, given: unknown): unknown;
}

/** Forgets the machine's own types, which only the module needs. */
export function stateMachine<State, Node extends string>(source: MachineSource<State, Node>): Machine {
  return source as Machine;
}
