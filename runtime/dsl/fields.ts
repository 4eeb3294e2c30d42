export type FieldKind = "value" | "sum" | "append" | "merge" | "reducer" | "messages";

/** A field as it exists at run time. `initial` is absent when the field starts unset. */
export interface AnyField {
  readonly kind: FieldKind;
  readonly initial?: unknown;
  readonly reduce?: (current: never, write: never) => unknown;
}

/** A field that holds a `Holds` and is written with a `Write`. `Preset` says whether it has an initial value. */
export interface Field<Kind extends FieldKind, Holds, Write, Preset extends boolean = true> extends AnyField {
  readonly kind: Kind;
  /** For the type checker alone. */
  readonly "~types"?: { holds: Holds; write: Write; preset: Preset };
}

export type Fields = Readonly<Record<string, AnyField>>;

/** A field that each write replaces. With no initial value, the compiler proves that it is written before it is read. */
export function value<T>(): Field<"value", T, T, false>;
export function value<T>(initial: T): Field<"value", T, T>;
export function value(...given: unknown[]): AnyField {
  return given.length > 0 ? { kind: "value", initial: given[0] } : { kind: "value" };
}

/** A number that each write adds to. */
export function sum(initial = 0): Field<"sum", number, number> {
  return { kind: "sum", initial };
}

/** A list that each write adds items to. */
export function append<T>(): Field<"append", T[], readonly T[]> {
  return { kind: "append", initial: [] };
}

/** An object that each write is merged into, one level deep. */
export function merge<T extends object>(): Field<"merge", Partial<T>, Partial<T>>;
export function merge<T extends object>(initial: T): Field<"merge", T, Partial<T>>;
export function merge(initial: object = {}): AnyField {
  return { kind: "merge", initial };
}

/** A field with a reducer of your own. It must be pure, and runs once for each write. */
export function reducer<T, U = T>(fn: (current: T, write: U) => T, initial: T): Field<"reducer", T, U> {
  return { kind: "reducer", initial, reduce: fn };
}
