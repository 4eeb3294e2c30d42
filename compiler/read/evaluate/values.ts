// What the evaluator knows of an expression, without running it.
import type { ts } from "ts-morph";
import type { Field, Scalar } from "../../graph.js";
import type { Guard } from "./guards.js";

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
  | { kind: "send"; to: Value; payload: Value; type: () => ts.Type | undefined; node: ts.Node }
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
}

/** The types that a value has been seen to have, the latest first. They are looked up only when needed. */
export interface Views {
  type: () => ts.Type | undefined;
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
  owner?: Unknown;
  /** It is a new container of things inside this field. */
  borrows?: string | undefined;
  /** It holds what this field holds: its items in a list, or its number in a sum. */
  repeats?: string | undefined;
  /** The least that it can be. */
  least?: number | undefined;
  /** It is a field's number plus at least so much. */
  grows?: { field: string; least: number } | undefined;
  /** Its type may hide `undefined`, so reading from it may throw. */
  shaky?: boolean;
  /** It is a property that its type makes optional. */
  optional?: boolean;
  /** TypeScript's narrowing of it cannot be trusted, so it takes no more views. */
  settled?: boolean;
  /** It is `run.visit` or `run.step`. */
  countsRun?: boolean;
  /** It is defined in terms of itself. */
  circular?: boolean;
}

/** `scale * field + offset`. For a list, of its length. */
export interface Linear {
  kind: "linear";
  field: string;
  scale: number;
  offset: number;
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
}

export interface Property extends Slot {
  /** Where it was written. */
  node: ts.Node;
  type: () => ts.Type | undefined;
  getter?: boolean;
}

interface Container {
  node: ts.Node;
  born: Birth;
  /** A constant of a module, which other code could change. */
  soft: boolean;
  /** The keys that are known to change between calls, or `true` for any. */
  unstable?: Set<string> | true;
}

export interface ObjectValue extends Container {
  kind: "object";
  properties: Map<string, Property>;
  setters?: Map<string, Closure>;
  /** Where it may have other keys. */
  open: Guard;
  /** The field whose contents were spread into it. */
  borrows?: string | undefined;
}

export interface ListValue extends Container {
  kind: "list";
  items: Item[];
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
}

/** A function whose meaning is built in. */
export interface Native {
  kind: "native";
  call: (args: Value[], site: ts.Node) => Value;
  /** Called when it is given to a function with no body, which may call it with anything. */
  onHandOver?: () => void;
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
  | { kind: "field"; of: Field["kind"]; initial: Value | undefined; reduce: Value | undefined; node: ts.Node }
  | { kind: "definition"; fields: Value; node: ts.Node }
  | SpecValue;

export interface SpecValue {
  kind: "spec";
  fields: Value;
  definition: Value;
  node: ts.Node;
  /** Why the call that made it is wrong. */
  fault?: string | undefined;
}

export const ABSENT: Single = { kind: "absent" };
export const UNDEFINED: Constant = { kind: "constant", value: undefined };

export function constant(value: Scalar, node?: ts.Node): Constant {
  return { kind: "constant", value, node };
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
  return value.kind === "linear" ? `linear ${value.scale} ${value.offset} ${value.field}` : value;
}

/** The fact that a copy has been given something of its own. */
export const OWNS_SOME = "owns some";

/** The field that whatever is picked from a value is surely inside. */
export function fieldOfParts({ partOf, borrows, facts }: Unknown): string | undefined {
  return partOf ?? (facts.has(OWNS_SOME) ? undefined : borrows);
}
