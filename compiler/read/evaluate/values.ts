// What the evaluator knows of an expression, without running it.
import type { Params } from "../../diagnostics/messages.js";
import type { PartKind } from "../../diagnostics/wording/source.js";
import type { Uncounted, Unmetered } from "../../graph/effects.js";
import type { Field, Scalar, Variable } from "../../graph/graph.js";
import type { ts, Type } from "../../typescript/index.js";
import type { Family } from "./copies.js";
import type { Guard } from "./guards.js";
import type { ModelLibrary } from "./library.js";

export type Value = Single | Choice;

export type Single =
  | Constant
  | Unknown
  | Linear
  | ObjectValue
  | ListValue
  | Closure
  | Native
  | Promised
  | Declared
  | { kind: "absent" | "state" | "run" }
  | { kind: "goto"; to: Value; update: Value; node: ts.Node }
  | { kind: "send"; to: Value; payload: Value; type: () => Type | undefined; node: ts.Node }
  | { kind: "overwrite"; value: Value };

/** One of several values. The guards exclude each other. */
export interface Choice {
  kind: "choice";
  options: Option[];
}

export type Option = [Guard, Single];

export interface Constant {
  kind: "constant";
  value: Scalar;
  node?: ts.Node | undefined;
  /** Read from an object that other code could change. It serves as a number or a key, and decides no branch. */
  soft?: boolean;
  origins?: readonly Origin[] | undefined;
}

/** One call whose result may differ when a node starts again. */
export interface Origin {
  site: ts.Node;
  /** It is no call but a setting, such as a number in the context, which seldom differs. */
  setting?: Setting;
  /** It is no call but what other code gives a callback. That code may act on it, and give another after a pause. */
  isHanded?: true;
  /** It waits for its result, or reads a clock or draws a number, so that a difference is to be expected. */
  isLikely?: boolean;
}

export interface Setting {
  /** What holds it, and then the keys that lead to it. */
  path: readonly unknown[];
  /** It is no object, such as a client, of which a call's result would show nothing. */
  isPlain: boolean;
  /** It is not expected to differ, so to show it is no reason to let an answer hold for another question. */
  isSteady: boolean;
}

/** The types that a value has been seen to have, the latest first. They are looked up only when needed. */
export interface Views {
  type: () => Type | undefined;
  earlier: Views | undefined;
}

export interface Unknown {
  kind: "unknown";
  node: ts.Node;
  views: Views;
  /** Shared by every view of one value, so that two tests of it agree. */
  facts: Map<unknown, Guard>;
  /** It is this field of the state. */
  field?: string;
  /** It is this field or something inside it, so changing it changes the state. */
  partOf?: string | undefined;
  /** What it is a property of. */
  owner?: Unknown | undefined;
  /** Under which key, if that is known. */
  key?: string | undefined;
  /** It is a new container of things inside this field. */
  borrows?: string | undefined;
  /** It holds what this field holds: its items in a list, or its number in a sum. */
  repeats?: string | undefined;
  /** The variable that it is. */
  path?: Path | undefined;
  /** It is a deep copy of this field, so using it is a read. */
  copies?: string | undefined;
  /** A function with no body has made it, in this phase. */
  madeIn?: number;
  /** It came about while a module loaded. */
  isOfLoad?: boolean;
  /** It is one number less another. */
  difference?: [Linear, Linear] | undefined;
  /** It is the whole state as JSON. */
  stringified?: boolean;
  range?: Range | undefined;
  /** It is a variable plus from `least` to `most`. */
  grows?: { path: Path; least: number; most: number } | undefined;
  /** It is an item of a list, and is `undefined` off these paths. */
  exists?: (() => Guard) | undefined;
  /** It stands for the items of this list. */
  itemOf?: Unknown | undefined;
  /** It is taken from a place in a list, and on the paths of `isInside` that place is one of the list's own. */
  place?: { list: Unknown; isInside: () => Guard } | undefined;
  /** It is one of these numbers, as the least or the most of them is. */
  oneOf?: readonly Linear[] | undefined;
  /** A variable has held it, so all that share this are one value on each path. */
  local?: symbol | undefined;
  /** It is a function that a package has made of these, and that may call them with what it is given. */
  wraps?: Closure[] | undefined;
  /** What one use of it costs, where that is known from how it was made. */
  perUse?: CallCount | undefined;
  /** It is a condition that ends a model library's own loop after so many steps. */
  stopsAfter?: number | undefined;
  /** It is the first item of its `owner`. */
  isHead?: boolean;
  /** It is a write of messages that removes none. */
  keepsHistory?: boolean;
  /** The calls that it was worked out from. */
  origins?: readonly Origin[] | undefined;
  /** Its type may hide `undefined`, so reading from it may throw. */
  mayBeUndefined?: boolean;
  /** It is a property that its type makes optional. */
  optional?: boolean;
  /** TypeScript's narrowing of it cannot be trusted, so it takes no more views. */
  settled?: boolean;
  /** It is defined in terms of itself. */
  circular?: boolean;
}

/** The most model calls of something. */
export interface CallCount {
  most: number;
  uncounted?: Uncounted | undefined;
  /** It also calls functions with no body. */
  assumes?: boolean;
  /** Those of them that the meter does not see. */
  unmetered?: Unmetered[] | undefined;
  /** For a model that is metered only if it has passed through `inRun`: whether it has. */
  isInRun?: boolean | undefined;
}

/** How to get at a variable: from a field through some keys, or as a count of a node's `run`. */
export interface Path {
  name: string;
  kind: Variable["kind"];
  owner: string;
  keys: readonly string[];
}

/** What a number can be. */
export interface Range {
  least: number;
  most: number;
  orNaN: boolean;
  /** It is no more than the length of some list allows, though `most` may not say how much that is. */
  isSized: boolean;
}

/** `scale * variable + offset`. */
export interface Linear {
  kind: "linear";
  path: Path;
  scale: number;
  offset: number;
  /** Of the whole, where more is known than the variable's kind says. */
  range?: Range | undefined;
}

/** When something was made: at load time (phase 0) or within one function, and in which order. */
export interface Birth {
  phase: number;
  time: number;
}

/** A variable or a property. */
export interface Slot {
  value: Value;
  born: Birth;
  /** A callback assigns it, at a time that is not known. */
  volatile?: boolean;
  /** A task that runs beside others has assigned it. */
  isOfTask?: boolean;
  /** The code that changes what it holds has been looked for. */
  isSearched?: boolean;
}

export interface Property extends Slot {
  /** Where it was written. */
  node: ts.Node;
  type: () => Type | undefined;
  getter?: boolean;
}

interface Container {
  node: ts.Node;
  born: Birth;
  /** A constant of a module, which other code could change. */
  soft: boolean;
  /** The keys that are known to change between calls, or `true` for any. */
  unstable?: Set<string> | true;
  /** Where it is changed, or `true` if that is not known. What is stored there while the modules load is followed. */
  changedAt?: Set<ts.Node> | true;
  /** It is a copy that stands for that of any pass, of the loop that began at this time. */
  copiedSince?: number;
  /** The containers that it may be one of, once it is a copy or has been copied. */
  families?: Family[];
}

export interface ObjectValue extends Container {
  kind: "object";
  properties: Map<string, Property>;
  setters?: Map<string, Closure>;
  /** Where it may have other keys. */
  open: Guard;
  /** The field whose contents were spread into it. */
  borrows?: string | undefined;
  /** The part of the state that was spread into it first, and that its other keys are those of. */
  rest?: Unknown | undefined;
  /** What it may hold under keys that are not known, as far as that leads to the state or to code. */
  others?: Single[] | undefined;
}

export interface ListValue extends Container {
  kind: "list";
  items: Item[];
  /** It stands for a `Set`, or for a `Map` whose items are its pairs. */
  collection?: "set" | "map";
}

export interface Item {
  value: Value;
  when: Guard;
  /** It stands for any number of items, none too. */
  many: boolean;
  /** It stands for items of this field. */
  repeats?: string | undefined;
  /** It stands for every item of this field, once. */
  allOf?: string | undefined;
  /** It stands for those that `slice` or `filter` has left. */
  isSubset?: boolean | undefined;
  /** How many there are of it and the others that share this. It is worked out only when asked for. */
  size?: (() => Value) | undefined;
  /** An earlier item has the same `size`, which covers this one. */
  isCounted?: boolean | undefined;
}

export interface Scope {
  slots: Map<ts.Node, Slot>;
  parent: Scope | undefined;
  self: Value | undefined;
  isFunction: boolean;
}

export interface Closure {
  kind: "function";
  node: ts.FunctionLikeDeclaration | ts.ClassLikeDeclaration;
  scope: Scope | undefined;
  /** It has copies of the variables that it took from a pass, of the loop that began at this time. */
  copiedSince?: number;
}

/** A function whose meaning is built in. */
export interface Native {
  kind: "native";
  call: (args: Value[], site: ts.Node) => Value;
  /** Called when it is given to a function with no body, which may call it with anything. */
  onHandOver?: (site: ts.Node) => void;
  /** It comes from `bind`: the function, and the arguments that it was given there. */
  binds?: readonly Value[];
  /** It is `run.spend`. */
  callsModels?: boolean;
  /** It is `run.call`. */
  callsGraphs?: boolean;
  /** Its properties, where it stands for an object of a library. */
  member?: (key: string) => Value | undefined;
}

export interface Promised {
  kind: "promise";
  value: Value;
  rejected: Guard;
  /** Where it has called `interrupt` by the time that it settles. */
  paused: Guard;
}

/** What the DSL's own functions return. */
export type Declared =
  | {
      kind: "field";
      of: Field["kind"];
      initial: Value | undefined;
      reduce: Value | undefined;
      node: ts.Node;
      /** Whose messages it holds. */
      library?: ModelLibrary;
    }
  | { kind: "definition"; fields: Value; node: ts.Node }
  | SpecValue;

export interface SpecValue {
  kind: "spec";
  fields: Value;
  definition: Value;
  node: ts.Node;
  /** What the function that made its definition was given, and the keys that it takes. */
  options?: { value: Value; part: PartKind; keys: readonly string[] };
  /** Why the call that made it is wrong. */
  typeError?: Params<"type-error"> | undefined;
}

export const ABSENT: Single = { kind: "absent" };
export const UNDEFINED: Constant = { kind: "constant", value: undefined };

export function constant(value: Scalar, node?: ts.Node): Constant {
  return { kind: "constant", value, node };
}

export function isUndefinedConstant(value: Value): boolean {
  return value.kind === "constant" && value.value === undefined;
}

export function isLeftOut(value: Value): boolean {
  return value.kind === "absent" || isUndefinedConstant(value);
}

export function native(call: Native["call"]): Native {
  return { kind: "native", call };
}

export function newScope(parent: Scope | undefined, isFunction = false, self = parent?.self): Scope {
  return { slots: new Map(), parent, self, isFunction };
}

/** Equal for values that a choice need not keep apart. */
export function identity(value: Single): unknown {
  if (value.kind === "constant") return `${typeof value.value} ${value.soft} ${value.value}`;
  if (value.kind !== "linear") return value;
  return `linear ${value.scale} ${value.offset} ${value.range?.least} ${value.range?.most} ${value.path.name}`;
}

/** The fact that a copy has been given something of its own. */
export const OWNS_SOME = "owns some";

/** The fact that a value which is known by its type alone is or holds a list that may have a gap. */
export const HAS_GAPS = "has gaps";

/** By the facts of a container that is known by its type alone, the field whose parts have been put into it. */
export const STORED = new WeakMap<Unknown["facts"], string>();

/** The field that whatever is picked from a value is surely inside. */
export function fieldOfParts({ partOf, borrows, facts }: Unknown): string | undefined {
  return partOf ?? (facts.has(OWNS_SOME) ? undefined : (borrows ?? STORED.get(facts)));
}

/** Whether a value leads to a part of the state, to code or to a container, so that it matters where it goes. */
export function isReference(value: Single): boolean {
  if (value.kind === "unknown")
    return (value.partOf ?? value.borrows ?? value.wraps) !== undefined || (value.perUse?.most ?? 0) > 0;
  return value.kind !== "constant" && value.kind !== "linear" && value.kind !== "absent";
}

/** Whether a value can give way to an unknown one with no effect lost: it leads to no part of the state and to no code. */
export function isForgettable(value: Single): boolean {
  if (value.kind === "constant") return typeof value.value === "number" || typeof value.value === "string";
  return value.kind !== "absent" && !isReference(value);
}
