// What a reader makes of a spec: plain data with source spans. Checks and emitters know a graph through this alone.
import type { Migration } from "./changes.js";
import type { Effect, EffectCount } from "./effects.js";
import type { Integration } from "./integration.js";
import type { Rule } from "./rules.js";
import type { Span } from "./span.js";

export type { Span };

export const END = "__end__";
export const START = "__start__";

export type Scalar = string | number | boolean | null | undefined;

export interface Graph {
  name: string;
  span: Span;
  fields: Field[];
  /** What its tests ask about, beside the fields themselves. */
  variables?: Variable[];
  start: Edge;
  nodes: Node[];
  input: string[] | undefined;
  output: { name: string; span: Span }[] | undefined;
  hasInputSchema: boolean;
  /** The fields that its `inputSchema` fills in when a caller leaves them out. */
  defaulted?: string[];
  /** The fields whose given values its `inputSchema` may change. */
  changedBySchema?: { fields: string[]; span: Span } | undefined;
  /** Its state declares the type of a context. */
  takesContext?: boolean;
  rules?: Rule[] | undefined;
  hasMigration: boolean;
  migration?: Migration | undefined;
  /** The model library that its nodes run under, and whose messages its threads can hold. */
  integration?: Integration | undefined;
  /** Its `budget`, with the ceiling on calls if that is a constant. */
  budget?: { calls: number; span: Span } | undefined;
  /** It calls a model, asks for its usage or limits it, or may. */
  isMetered?: boolean;
  /** It may read `run.usage`, whose dollars need the prices loaded. */
  readsUsage?: boolean;
  shape: Shape;
}

/** A spec with its functions and run-time values left out. The generated module compares it with the real one. */
export type Shape = Scalar | { is: "function" | "anything" } | { items: Shape[] } | { entries: [string, Shape][] };

export interface Field {
  name: string;
  span: Span;
  kind: "value" | "sum" | "append" | "merge" | "reducer" | "messages";
  /** What a write does. A `reducer` that the reader recognises counts as the built-in kind that it equals. */
  combine: "replace" | "add" | "concat" | "merge" | "other";
  hasInitial: boolean;
  /** The initial value when it is a constant; for a list, its length. */
  initial: { value: Scalar } | undefined;
  allowsUndefined: boolean;
  /** It holds a number, when it is set. */
  numeric: boolean;
  /** Its type allows nothing but a number. */
  isNumber?: boolean | undefined;
  /** Every value of its type, when there are few. */
  literals: Scalar[] | undefined;
  /** Absent where the type cannot be named. */
  holds: TypeText | undefined;
  write: TypeText | undefined;
  /** A part of its type that no checkpoint can hold, or can only if its class is registered. */
  unsaveable:
    { path: string; kind: "symbol" | "function" | "instance"; className?: string; isClass?: boolean } | undefined;
  /** Where its reducer changes the state in place. */
  mutations: Mutation[];
}

/**
 * Something that a test can ask about and a proof can follow: a field, a path into one such as `retry.count` or
 * `plan.length`, or a count that `run` keeps. The variable of a field that concatenates is its length.
 */
export interface Variable {
  name: string;
  /** `visits` and `steps` count what has finished in this run. */
  kind: "value" | "length" | "visits" | "steps";
  /** The field that it lies in, or the node whose `run` shows the count. */
  owner: string;
  initial: Field["initial"];
  numeric: boolean;
  isNumber?: Field["isNumber"];
  literals: Field["literals"];
}

/** A type as source text. The parts that are objects name something that must be imported. */
export type TypeText = (string | { name: string; from: string; isFile: boolean })[];

export interface Node {
  name: string;
  span: Span;
  kind: "run" | "each" | "graph";
  /** Whether the spec gives it as a bare function. */
  bare: boolean;
  /** What its function does. A node with a child and no outcomes gets both from the child, in `check/subgraphs.ts`. */
  body: Body;
  outcomes: Outcome[];
  edge: Edge | undefined;
  onError: Edge | undefined;
  limit: Limit | undefined;
  join: boolean;
  /** The most attempts of one visit; `null` when that is a run-time value. */
  attempts: number | null;
  /** The most model calls that it allows itself in one attempt. */
  calls?: number | undefined;
  /** Whether it has a `retry` or a `timeout`. */
  guarded: boolean;
  child: Graph | undefined;
  /** When its child fails, the writes of the steps that had finished are kept. */
  keepWrites?: boolean;
  callees: Callee[];
}

export interface Limit {
  /** It may be `Infinity`. */
  max: number;
  span: Span;
  else: Target | undefined;
  per: { node: string; span: Span } | undefined;
}

/** A graph that a node gives to `run.call`. */
export interface Callee {
  graph: Graph;
  span: Span;
  /** What the counts of its node's effects know it by. */
  ids: number[];
  /** The most calls in one attempt. */
  most: number;
  /** What each call's input writes. Absent where the call is out of sight, in code that was handed `run`. */
  inputs: Write[][] | undefined;
  /** Where the spec is exported, when its shape alone does not tell it from another callee. */
  exported: { file: string; name: string } | undefined;
}

/** What a function does with the state, apart from what it returns. */
export interface Body {
  reads: Read[];
  mutations: Mutation[];
  comparisons: Comparison[];
  effects: Effect[];
  /** On all its paths, those that throw too. */
  counts: EffectCount[];
  /** It cannot be followed, and may pause for all that is known. */
  mayPause: boolean;
  /** It may get at `run.interrupt`, `run.once` or `run.call`. */
  mayUseAbilities?: boolean;
  onces?: Once[];
  gaps?: Gap[];
  /** What varies in its questions is not used after them. This marks the code of which that is known. */
  byOrder?: (() => string) | undefined;
}

/** A call of `run.once`. */
export interface Once {
  /** Nothing unless it is a constant. */
  key: string | undefined;
  span: Span;
  /** Where other work has had the same key before it. */
  takenAt?: Span;
  /** Nothing is done with its promise. */
  isDropped?: boolean;
}

/** Where a function is not followed in full. */
export interface Gap {
  /**
   * `opaque`: it is too intricate to follow, and the worst is assumed. `rough`: all that it does is known, but not on which
   * paths. `run` and `state`: it hands that to code with no body to follow.
   */
  kind: "opaque" | "rough" | "run" | "state";
  span: Span;
}

/** What reads or changes the state. The start router is that of `START`. */
export type BodyOwner = { kind: "node" | "router"; node: string } | { kind: "reducer" | "output" };

export type OwnedGap = Gap & { owner: BodyOwner & { node: string } };

export interface Read {
  field: string;
  span: Span;
  when: Condition;
  /** It happens whatever the state and the outside world are. */
  sure: boolean;
}

export interface Mutation {
  field: string;
  span: Span;
}

/** A test of a number in the state. It says in the user's words why a loop ends, or why it may not. */
export interface Comparison {
  variable: string;
  /** Against a constant; for equality; against a number with a ceiling that may be NaN; against any other; or of a computed number. */
  kind: "bound" | "equality" | "clamped" | "run-time" | "computed";
  /** The variable on the other side. */
  against?: string | undefined;
  span: Span;
  text: string;
}

/** One way in which a node can finish. */
export interface Outcome {
  when: Condition;
  writes: Write[];
  goto: Route | undefined;
  effects: EffectCount[];
  span: Span;
}

export interface Write {
  field: string;
  span: Span;
  /** It happens whenever its outcome does. */
  sure: boolean;
  overwrites: boolean;
  /** What it can do to the field's value, or to its length for a list. */
  transfers: Transfer[];
  /** The same for the variables inside the field. One that is not listed may come to hold anything. */
  parts?: Change[] | undefined;
  /** It writes the field's own contents back into it. */
  echo: boolean;
  /** It is `[]`, `{}` or `undefined`. */
  empty: boolean;
  /** It writes some of a history's own messages back, and removes none of the others. */
  trims?: boolean | undefined;
  /** It stands for what code that cannot be followed might write, so no finding may rest on it. */
  guessed?: boolean;
}

/** What a write can do to one variable. */
export interface Change {
  variable: string;
  /** Otherwise it may also leave the variable alone. */
  sure: boolean;
  transfers: Transfer[];
}

export type Transfer = (
  | { kind: "set"; value: Scalar }
  /** Gives `scale * old + offset`, with an offset from `min` to `max`. `isSized`: no more than some list's length allows. */
  | { kind: "move"; scale: number; min: number; max: number; isSized?: boolean | undefined }
  /** Gives one `among` some constants, or else any value: perhaps neither `undefined` nor `null`, perhaps a truthy one. */
  | { kind: "unknown"; among?: Scalar[]; is?: "set" | "truthy" }
) & {
  /** The result is also what another variable held, plus from `min` to `max`. */
  from?: { variable: string; min: number; max: number };
  /** What the node's own tests of the result have found. Only the proof of a rule uses it. */
  tested?: Tested;
};

/** A number from `low` to `high`. */
export interface Tested {
  low: number;
  high: number;
  orNaN: boolean;
}

export interface Edge {
  span: Span;
  kind: "fixed" | "router" | "table";
  body: Body;
  /** Everything that it can lead to. With a table, labels are already looked up. */
  choices: { when: Condition; route: Route; effects?: EffectCount[] | undefined }[];
  table: { label: string; span: Span; route: Route; chosen: boolean }[];
  /** Its router can return a list of labels, or a send. */
  listsLabels?: boolean;
  /** Some of its choices stand for what a router that cannot be followed might return. */
  guessed?: boolean;
  /** Labels that the router can return and the table lacks. */
  missing: { label: string; span: Span }[];
}

export interface Route {
  targets: Target[];
  /** It is a list or a send, so only a parallel machine can take it. */
  plural: boolean;
  /** It has one item for each that a list in the state has. This variable is the length of that list. */
  length?: string | undefined;
  /** Where it is a string that could be anything. */
  open: Span | undefined;
}

export interface Target {
  node: string;
  span: Span;
  send: boolean;
  count: "one" | "maybe" | "many";
  /** The most of `many`: a number, or a variable that is a list's length. */
  most?: number | string | undefined;
}

/** What must hold of the state, as a decision diagram. `true` means "may happen": all else that it hangs on is left out. */
export type Condition = boolean | { test: Test; yes: Condition; no: Condition };

export type Comparator = "<" | "<=" | ">" | ">=";

/** A question about a variable. `compare` holds `scale * variable + offset` against `value`, plus another variable if it names one. */
export type Test = { variable: string } & (
  | { kind: "compare"; scale: number; offset: number; op: Comparator | "=="; value: number; against?: string }
  | { kind: "equals"; value: Scalar }
  | { kind: "truthy" }
);

/** A `// graphc-ignore CODE: reason` comment. */
export interface Ignore {
  span: Span;
  code: string | undefined;
  reason: string | undefined;
  /** The lines that it covers: its own, or those of the statement or entry that follows it. */
  lines: [number, number];
}

export function emptyBody(): Body {
  return { reads: [], mutations: [], comparisons: [], effects: [], counts: [], mayPause: false };
}
