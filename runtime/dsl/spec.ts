import type { End, Goto, Overwrite, Route, Send } from "./commands.js";
import type { Fields } from "./fields.js";
import type { Rules } from "./rules.js";
import type { Run } from "./run.js";
import type { Schema } from "./schema.js";
import type { Budget } from "./usage.js";

export type Awaitable<T> = T | PromiseLike<T>;
type Types<F, Key extends "holds" | "write" | "preset"> = F extends { readonly "~types"?: infer T }
  ? NonNullable<T>[Key & keyof NonNullable<T>]
  : never;

export type State<F extends Fields> = { -readonly [K in keyof F]: Types<F[K], "holds"> };
export type Update<F extends Fields> = {
  -readonly [K in keyof F]?:
    | Types<F[K], "write">
    | Overwrite<Types<F[K], "holds">>
    | (F[K]["kind"] extends "value" ? never : undefined)
    | InheritedBy<K>;
};

export type NodeResult<F extends Fields, To = never> = Awaitable<Update<F> | Goto<To, Update<F>> | undefined | void>;
export type NodeFunction<F extends Fields, C, To = never> = (s: State<F>, run: Run<C>) => NodeResult<F, To>;

/** A LangChain Runnable that takes the state and gives what a node does. */
interface RunnableNode<F extends Fields, To> {
  readonly lc_id: string[];
  invoke(s: State<F>): PromiseLike<Update<F> | Goto<To, Update<F>> | undefined | void>;
}

type Label = string | number | boolean;
type Fixed<Name extends string> = Name | End | readonly (Name | End)[];

// TypeScript remembers a union of two types, and would build a longer one again, with all the names, at each generic call.
export type Edge<F extends Fields, C, Name extends string> = Name | OtherEdge<F, C, Name>;

type OtherEdge<F extends Fields, C, Name extends string> =
  | End
  | readonly (Name | End)[]
  // TypeScript widens the lone literal of an async function, so its names are left to the compiler.
  | ((s: State<F>, run: Run<C>) => Route<Name> | PromiseLike<Route<Name> | (string & {})>)
  | {
      route: (s: State<F>, run: Run<C>) => Awaitable<Label | readonly (Label | Send<Name>)[]>;
      to: Readonly<Record<string, Fixed<Name>>> & { readonly [K in Inherited]?: Fixed<Name> | Function };
    };

export interface Retry {
  /** How many times to try in all. */
  attempts: number;
  /** Milliseconds before the second attempt, 500 by default. It doubles each time, with jitter. */
  delay?: number;
  /** Whether a failure is worth another attempt. By default it is, unless the error itself says otherwise. */
  when?(error: unknown): boolean;
}

interface NodeOptions<F extends Fields, C, Name extends string> {
  /** The most visits in one run. `else` runs in the node's place after that, and `per` sets the count back. */
  limit?: number | { max: number; else?: Name | End; per?: Name };
  /** Wait for every branch that can still arrive, then run once. */
  join?: boolean;
  retry?: Retry;
  /** Milliseconds for one attempt. */
  timeout?: number;
  /** The most model calls in one attempt, those of its tools and of the graphs inside it too. */
  calls?: number;
  /** Taken in place of the node's edge when the last attempt fails. */
  onError?: Edge<F, C, Name>;
}

export type Node<F extends Fields, C, Name extends string> =
  | NodeFunction<F, C, Route<Name>>
  | RunnableNode<F, Route<Name>>
  | (NodeOptions<F, C, Name> &
      (
        | { run: NodeFunction<F, C, Route<Name>> | RunnableNode<F, Route<Name>> }
        // A method, so that the function may name any payload type. The compiler checks it against each `send`.
        | { each(payload: unknown, run: Run<C>): NodeResult<F, Route<Name>> }
        | {
            graph: AnySpec<C>;
            /** With `onError`: when the subgraph fails, the writes of the steps that it had finished are kept. */
            keepWrites?: boolean;
          }
      ));

/** Gives TypeScript the nodes of each subgraph to infer. It asks nothing of any node. */
type Subgraphs<Inner> = {
  [K in keyof Inner]: { graph: AnySpec<never, Inner[K]> | Spec<Fields, never, 0, 0, Inner[K]> } | {};
};

/** The nodes of the subgraphs, as `"sub/inner"`. */
type InnerNames<Inner> = {
  [K in keyof Inner & string]: Inner[K] extends string ? `${K}/${Inner[K]}` : never;
}[keyof Inner & string];

/**
 * TypeScript would build a union of all names again for each node, if the edge's type were no parameter or stood in a union
 * outside the condition. As a member, the type has no name of its own to stand in error messages.
 */
interface ByNode<Name extends string, E> {
  edges: { [K in Name]?: K extends Inherited ? E | Function : E };
}

export interface Definition<F extends Fields, C, Name extends string, In, Out, Inner = Record<Name, string>> {
  start: Edge<F, C, NoInfer<Name>>;
  nodes: Record<Name, Node<F, C, NoInfer<Name>>>;
  edges?: ByNode<NoInfer<Name>, Edge<F, C, NoInfer<Name>>>["edges"];
  /** The fields that a caller may give. Absent: any field, none required. */
  input?: readonly In[];
  /** The fields that `invoke` and the stream show. Absent: all. */
  output?: readonly Out[];
  inputSchema?: Schema;
  /** A ceiling on the model calls of a run. Even an empty one has the graph metered. */
  budget?: Budget;
  /** What must be so whenever a node runs. The compiler proves it, and the machine enforces it. */
  rules?: Rules<State<F>, NoInfer<Name | InnerNames<Inner>>>;
  /** For threads that an earlier shape of this graph has saved. */
  migrate?: {
    /** A whole number that is saved with each thread. `state` then runs once for a thread with a lower one, and for no other. */
    version?: number;
    /** The new name of each node that is gone. */
    nodes?: Readonly<Record<string, NoInfer<Name>>>;
    /**
     * Makes the state from the saved one, whose version is `from`. A field that it leaves out keeps its saved value, if that
     * still fits. It must be pure.
     */
    // oxlint-disable-next-line typescript/no-explicit-any -- the types of the old fields are gone from the spec
    state?(old: Record<string, any>, from: number): Partial<State<F>>;
  };
}

/** Every object inherits `toString` and its like, so an object must be able to leave out a key of that name. */
type Inherited = keyof typeof Object.prototype;
type InheritedBy<K> = K extends Inherited ? (typeof Object.prototype)[K] : never;

/** A graph as its author wrote it. `graphc build` turns it into a module that runs. Its nodes' names only type rules. */
export interface Spec<F extends Fields, C, In, Out, _Names = string> {
  readonly fields: F;
  /** For the type checker alone. */
  readonly "~types"?: { context: (context: C) => void; input: In; output: Out };
}

/** Any spec that can run with a context of type `C`. */
export interface AnySpec<C = never, _Names = string> {
  readonly fields: Fields;
  readonly "~types"?: { context: (context: C) => void; input: unknown; output: unknown };
}

export interface StateDefinition<F extends Fields, C = unknown> {
  readonly fields: F;
  /** For the type checker alone. */
  readonly "~types"?: { context: (context: C) => void };
  /** Types what the caller passes for one call: models, clients, settings, secrets. */
  context<Context>(): StateDefinition<F, Context>;
  /** Types a node that is written apart from its graph. */
  node<To = never>(fn: NodeFunction<F, C, To>): NodeFunction<F, C, NoInfer<To>>;
  /** Types a router that is written apart from its graph. */
  router<const To extends Awaitable<Route | Label | readonly Label[]>>(
    fn: (s: State<F>, run: Run<C>) => To,
  ): (s: State<F>, run: Run<C>) => NoInfer<To>;
  graph<Name extends string, In extends keyof F = never, Out extends keyof F = keyof F, Inner = Record<Name, string>>(
    definition: Definition<F, C, Name, In, Out, Inner> & { nodes: Subgraphs<Inner> },
  ): Spec<F, C, NoInfer<In>, NoInfer<Out>, NoInfer<Name | InnerNames<Inner>>>;
}

/** Declares the fields of a graph's state. */
export function state<F extends Fields>(fields: F): StateDefinition<F> {
  const self = {
    fields,
    context: () => self,
    node: (fn: unknown) => fn,
    router: (fn: unknown) => fn,
    graph: (definition: object) => ({ ...definition, fields }),
  };
  return self as StateDefinition<F>;
}

interface HasFields {
  readonly fields: Fields;
}

type Declared<S, Key extends string> = S extends { readonly "~types"?: infer T }
  ? NonNullable<T>[Key & keyof NonNullable<T>]
  : never;
type Needed<F extends Fields, K> = K extends keyof F
  ? Types<F[K], "preset"> extends true
    ? never
    : undefined extends Types<F[K], "holds">
      ? never
      : K
  : never;
type Given<F extends Fields, In> = [In] extends [never]
  ? Update<F>
  : Pick<Update<F>, In & keyof F> & Required<Pick<Update<F>, Needed<F, In>>>;

export type StateOf<S extends HasFields> = State<S["fields"]>;
export type UpdateOf<S extends HasFields> = Update<S["fields"]>;
export type ContextOf<S> = Declared<S, "context"> extends (context: infer C) => void ? C : never;
export type RunOf<S> = Run<ContextOf<S>>;
/** What a write to one field is, apart from `overwrite`. */
export type WriteOf<S extends HasFields, K extends keyof S["fields"]> = Types<S["fields"][K], "write">;
export type InputOf<S extends HasFields> = Given<S["fields"], Declared<S, "input">>;
export type OutputOf<S extends HasFields> = Pick<StateOf<S>, Declared<S, "output"> & keyof S["fields"]>;
