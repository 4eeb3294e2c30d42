import type { Interrupt } from "./engine/frame.js";

/** The types of one compiled graph. A generated module fills them in. */
export interface GraphTypes {
  state: object;
  input: object;
  /** What `invoke` returns. */
  result: object;
  context: unknown;
  /** Every node, those of subgraphs as `"sub/inner"`. */
  node: string;
  /** The nodes that declare a limit. */
  limited: string;
  event: object;
}

export interface Options<T extends GraphTypes = GraphTypes> {
  /** What nodes and routers see as `run.context`. */
  context?: T["context"];
  signal?: AbortSignal | undefined;
  /** The most tasks that run at once, in this graph and its subgraphs together. */
  concurrency?: number | undefined;
  /** Lowers declared limits, by node. */
  limits?: { readonly [Node in T["limited"]]?: number } | undefined;
}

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
  invoke(input: T["input"], ...options: Arguments<T, HasContext>): Promise<T["result"]>;
  /** The same as events. Leaving the loop aborts the run. */
  stream(input: T["input"], ...options: Arguments<T, HasContext>): AsyncGenerator<T["event"], void>;
  /** The same graph with these options preset. */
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
}

export type InterruptEvent<Question extends Interrupt = Interrupt> = At<string[]> & { type: "interrupt" } & Question;

export interface DoneEvent<Result> extends At<[]> {
  type: "done";
  output: Result;
}
