import { Refusal } from "../errors.js";
import type { Owned } from "./machine.js";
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

export function appended<List extends readonly unknown[]>(list: List, write: unknown, owned?: Owned): List {
  if (write === undefined) return list;
  if (!Array.isArray(write)) throw new Refusal("an append field takes a list");
  if (owned?.has(list)) {
    for (const item of write) (list as unknown as unknown[]).push(item);
    return list;
  }
  const copy = list.concat(write) as unknown as List;
  owned?.add(copy);
  return copy;
}

export function merged<T>(object: T, write: unknown, owned?: Owned): T {
  if (write === undefined) return object;
  if (!isUpdate(write)) throw new Refusal("a merge field takes a plain object");
  // Assigning `__proto__` would set the prototype. A spread defines it as a key.
  if (owned?.has(object) && !Object.hasOwn(write, "__proto__")) return Object.assign(object as object, write) as T;
  const copy = { ...object, ...write };
  owned?.add(copy);
  return copy;
}

/** A run's own copy of an initial value. An instance of another class may hold private state, so it is shared. */
export function fresh(value: unknown, seen = new Map<unknown, unknown>()): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (seen.has(value)) return seen.get(value);
  const keep = <T>(copy: T): T => (seen.set(value, copy), copy);
  const type: unknown = value.constructor;
  if (type === Map) {
    const copy = keep(new Map());
    for (const [key, item] of value as Map<unknown, unknown>) copy.set(fresh(key, seen), fresh(item, seen));
    return copy;
  }
  if (type === Set) {
    const copy = keep(new Set());
    for (const item of value as Set<unknown>) copy.add(fresh(item, seen));
    return copy;
  }
  if (type === Date) return keep(new Date(+(value as Date)));
  if (ArrayBuffer.isView(value) && "length" in value) return keep(Uint8Array.prototype.slice.call(value as Uint8Array));
  if (type !== Array && !isUpdate(value)) return value;
  const copy = keep(type === Array ? [...(value as unknown[])] : { ...value }) as Record<string, unknown>;
  if (Object.getPrototypeOf(value) === null) Object.setPrototypeOf(copy, null);
  for (const key of Object.keys(copy)) copy[key] = fresh(copy[key], seen);
  return copy;
}
