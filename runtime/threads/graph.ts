// The types of a compiled graph and of its calls, which are the same on every host.
import type { Resume } from "../dsl/commands.js";
import type { ErrorCode } from "../dsl/errors.js";
import type { Store } from "../dsl/store.js";
import type { Usage, UsageOptions } from "../dsl/usage.js";
import type { Interrupt } from "../engine/frame.js";
import type { Checkpointer } from "./checkpointer.js";
import type { Metadata } from "./summary.js";

/** The types of one compiled graph. A generated module fills them in. */
export interface GraphTypes {
  state: object;
  input: object;
  update: object;
  output: object;
  /** What `invoke` returns. */
  result: object;
  question: Interrupt;
  answer: unknown;
  context: unknown;
  /** Every node, those of subgraphs as `"sub/inner"`. */
  node: string;
  /** The nodes that declare a limit. */
  limited: string;
  event: object;
  /** The option `langchain`, in a graph that uses LangChain. */
  langchain?: unknown;
  /** The option `ai`, in a graph that uses the AI SDK. */
  ai?: unknown;
}

export interface Options<T extends GraphTypes = GraphTypes> extends UsageOptions {
  /** What nodes and routers see as `run.context`. */
  context?: T["context"];
  signal?: AbortSignal | undefined;
  /** The most tasks that run at once, in this graph and its subgraphs together. */
  concurrency?: number | undefined;
  /** Lowers declared limits, by node. */
  limits?: { readonly [Node in T["limited"]]?: number } | undefined;
  /** The id of the thread to run on. It needs a `checkpointer`. */
  thread?: string | undefined;
  checkpointer?: Checkpointer | undefined;
  /** JSON that `findThreads` finds the thread by. Its keys are added to those that the thread has. */
  metadata?: Metadata | undefined;
  /** Starts from an earlier checkpoint of the thread, as a new branch. */
  checkpoint?: string | undefined;
  /** What nodes and routers see as `run.store`. */
  store?: Store | undefined;
  /** Pauses before a step in which one of these nodes would run. `invoke(null)` goes on. */
  pauseBefore?: readonly T["node"][] | undefined;
  /** Lets new input drop what a paused thread has pending. */
  discard?: boolean | undefined;
  /** For `updateState`: the messages that it adds also reach the subgraphs that are under way. */
  forward?: boolean | undefined;
  /** Goes on after a `limit` failure, with fresh counts. */
  resetLimits?: boolean | undefined;
  /** `callbacks`, `tags` and `metadata` for the models and tools inside. */
  langchain?: T["langchain"] | undefined;
  /** `headers`, `providerOptions`, `maxRetries` and `telemetry` for the AI SDK's models inside. */
  ai?: T["ai"] | undefined;
}

/** The options of the adapters that graphc has. On Temporal they are a worker's. */
export const ADAPTER_OPTIONS = ["langchain", "ai"] as const;
export type AdapterOption = (typeof ADAPTER_OPTIONS)[number];

/** The options of every graph. An adapter adds the one that it names, and `langchain` is taken even with no adapter. */
export const OPTIONS =
  "context signal concurrency limits thread checkpointer metadata checkpoint store pauseBefore discard forward resetLimits langchain budget prices onUsage";

/** A thread at one checkpoint. */
export interface Snapshot<T extends GraphTypes = GraphTypes> {
  /** The whole state, whatever `output` lists. */
  values: T["state"];
  /** The nodes that have yet to finish in the next step. */
  next: T["node"][];
  interrupts: T["question"][];
  /** `pending` is a run that is under way, or whose process has died. */
  status: "pending" | "paused" | "failed" | "done";
  /** The id to give as the option `checkpoint`. */
  checkpoint: string;
  /** The checkpoint before it on its branch, which may have been pruned. `"0"` is the thread before its first input. */
  parent?: string;
  /** How many steps of its run were done. */
  step: number;
  /** When the checkpoint was saved. One of an earlier release does not say. */
  updatedAt?: Date;
  /** Whether a live call holds the thread. It is `false` for any checkpoint but the newest. */
  isRunning: boolean;
  /** What model calls had used when the checkpoint was saved: in its run, and in the whole thread. */
  usage: { run: Usage; thread: Usage };
  /** What ended a run that has `failed`. */
  error?: { code: ErrorCode; node?: string; message: string };
}

/** New input, an answer, or `null` to go on with what is pending. */
export type Given<T extends GraphTypes> = T["input"] | Resume<T["answer"]> | null;

export type Breakpoints<T extends GraphTypes> = { pauseBefore: readonly T["node"][] };

/** With `pauseBefore`, any graph can pause. */
export type WithBreakpoints<T extends GraphTypes> = Omit<T, "result" | "event"> & {
  result: MayPause<T["output"], T["question"]>;
  event: Exclude<T["event"], { type: "done" }> | DoneEvent<MayPause<T["output"], T["question"]>>;
};

type Needs<T extends GraphTypes, HasContext> = HasContext extends true ? unknown : { context: T["context"] };

/** A call needs a context when its type has something required, unless `with` has given one. */
type Arguments<T extends GraphTypes, HasContext> = HasContext extends true
  ? [options?: Options<T>]
  : [options: Options<T> & { context: T["context"] }];

type NeedsNoContext<T extends GraphTypes> = undefined extends T["context"]
  ? true
  : Record<never, never> extends T["context"]
    ? true
    : false;

/** The default export of a generated module. */
export interface Graph<T extends GraphTypes = GraphTypes, HasContext extends boolean = NeedsNoContext<T>> {
  readonly name: string;
  /** Runs to the end, or to a pause. */
  invoke(
    input: Given<T>,
    options: Options<T> & Breakpoints<T> & Needs<T, HasContext>,
  ): Promise<WithBreakpoints<T>["result"]>;
  invoke(input: Given<T>, ...options: Arguments<T, HasContext>): Promise<T["result"]>;
  /** The same as events. Leaving the loop aborts the run. */
  stream(
    input: Given<T>,
    options: Options<T> & Breakpoints<T> & Needs<T, HasContext>,
  ): AsyncGenerator<WithBreakpoints<T>["event"], void>;
  stream(input: Given<T>, ...options: Arguments<T, HasContext>): AsyncGenerator<T["event"], void>;
  /** Nothing for an unknown thread. */
  getState(options?: Options<T>): Promise<Snapshot<T> | undefined>;
  /** Newest first, on every branch. */
  getStateHistory(options?: Options<T>): AsyncGenerator<Snapshot<T>, void>;
  /** Edits a thread through the reducers, and keeps what is pending. */
  updateState(update: T["update"], options?: Options<T>): Promise<Snapshot<T>>;
  /** The same graph with these options preset. */
  with(options: Options<T> & Breakpoints<T> & { context: T["context"] }): Graph<WithBreakpoints<T>, true>;
  with(options: Options<T> & Breakpoints<T>): Graph<WithBreakpoints<T>, HasContext>;
  with(options: Options<T> & { context: T["context"] }): Graph<T, true>;
  with(options: Options<T>): Graph<T, HasContext>;
}

/** The result of a graph that can pause. Checking `__interrupt__` tells the two apart. */
export type MayPause<Output, Question extends Interrupt = Interrupt> =
  (Output & { __interrupt__?: undefined }) | (Partial<Output> & { __interrupt__: Question[] });

interface At<Path> {
  step: number;
  /** The subgraph nodes around the event. */
  path: Path;
}

export interface UpdateEvent<Node, Update, Path = []> extends At<Path> {
  type: "update";
  node: Node;
  update: Update;
}

export interface StateEvent<State, Path = []> extends At<Path> {
  type: "state";
  state: State;
}

export interface CustomEvent<Node> extends At<string[]> {
  type: "custom";
  node: Node;
  data: unknown;
  /** Set when the event comes from LangChain's `dispatchCustomEvent`. */
  name?: string;
}

/** Like every event, it names its node within `path`. */
export type InterruptEvent<Question extends Interrupt = Interrupt> =
  Question extends Interrupt<infer Node, infer Value>
    ? At<string[]> & { type: "interrupt" } & Interrupt<Node extends `${string}/${string}` ? string : Node, Value>
    : never;

export interface DoneEvent<Result> extends At<[]> {
  type: "done";
  output: Result;
}
