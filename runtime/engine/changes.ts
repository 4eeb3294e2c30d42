// What a module says of its graph for the sake of threads that an earlier build has saved.
import type { ShortTemplate } from "./accepts.js";

/** A node's function, its edge, its `onError`, or the wait before a node that has a `join` or an `else`. */
export type Stage = "run" | "edge" | "onError" | "trigger";

export type Scalar = string | number | boolean | null | undefined;

/** A test of a field, or of whether a node has run since its limit was last set back. */
export type StateTest =
  | readonly [field: string, test: "truthy" | "falsy"]
  | readonly [field: string, test: "===" | "!==" | "<" | "<=" | ">" | ">=", value: Scalar]
  | readonly [node: string, test: "visited"];

/** A read or a write of a field that lies ahead of pending work, with the nodes of that work by their stage. */
export interface AccessAhead extends Partial<Readonly<Record<Stage, readonly string[]>>> {
  field: string;
  /** The steps that end before a read, at least; or before a write is in the state, at most. */
  steps?: number;
  /** A read comes after these joins, and a write before them. `END` is the join of all branches. */
  joins?: readonly string[];
  /** What must hold now, for a read to happen. */
  when?: readonly StateTest[];
}

/** The saved values that a TypeScript type allows. `any` also stands for what is not known. */
export type ValueType =
  | "any"
  | "unknown"
  | "string"
  | "number"
  | "bigint"
  | { readonly is: Scalar }
  | { readonly matches: string; readonly template?: ShortTemplate }
  | { readonly anyOf: readonly ValueType[] }
  | { readonly setOf: ValueType }
  | { readonly mapOf: readonly [key: ValueType, value: ValueType] }
  | ListType
  | ObjectType;

/** A tuple has `items`, of which the first `least` are required, and an array has only a `rest`. */
export interface ListType {
  readonly items: readonly ValueType[];
  readonly least: number;
  readonly rest?: ValueType;
}

export interface ObjectType {
  /** One that is optional allows `undefined`. */
  readonly properties: readonly (readonly [name: string, type: ValueType])[];
  readonly rest?: ValueType;
  /** Of an instance: its class, and then those that this extends. */
  readonly classes?: readonly string[];
}

export interface SavedTypes {
  /** By node. */
  payloads?: Readonly<Record<string, ValueType>>;
  answers?: Readonly<Record<string, ValueType>>;
  /** The results of `run.once`. One whose key is not constant has `null` for it. */
  results?: readonly (readonly [node: string, key: string | null, type: ValueType])[];
  /** By field, for those with a reducer of their own. */
  writes?: Readonly<Record<string, ValueType>>;
}
