import { Refusal } from "../dsl/errors.js";
import type { Copies } from "./machine.js";
import { isUpdate } from "./task.js";

/** A write to a `value` field whose type does not allow `undefined`. */
export function defined(write: unknown): unknown {
  if (write === undefined) throw new Refusal("its type does not allow that");
  return write;
}

/** A write to a `sum` field. */
export function addend(write: unknown = 0): number {
  if (typeof write !== "number") throw new Refusal("a sum takes a number");
  return write;
}

export function appended<List extends readonly unknown[]>(list: List, write: unknown, copies?: Copies): List {
  if (write === undefined) return list;
  if (!Array.isArray(write)) throw new Refusal("an append field takes a list");
  if (copies?.has(list)) {
    for (const item of write) (list as unknown as unknown[]).push(item);
    return list;
  }
  const copy = list.concat(write) as unknown as List;
  copies?.add(copy);
  return copy;
}

export function merged<T>(object: T, write: unknown, copies?: Copies): T {
  if (write === undefined) return object;
  if (!isUpdate(write)) throw new Refusal("a merge field takes a plain object");
  // Assigning `__proto__` would set the prototype. A spread defines it as a key.
  if (copies?.has(object) && !Object.hasOwn(write, "__proto__")) return Object.assign(object as object, write) as T;
  const copy = { ...object, ...write };
  copies?.add(copy);
  return copy;
}
