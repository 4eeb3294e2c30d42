import { isUpdate } from "./task.js";

/** Whether copying an instance's properties would miss something: a `#field`, compiled or not, or a built-in's insides. */
export function hidesState(type: unknown): boolean {
  if (typeof type !== "function" || type === Function.prototype || type === Object) return false;
  return /native code|\.#\w|rivate(Field)?Get/.test(String(type)) || hidesState(Object.getPrototypeOf(type));
}

/** A run's own copy of an initial value. An instance with private state cannot be copied, so it is shared. */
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
  if (type !== Array && !isUpdate(value) && hidesState(type)) return value;
  const copy = keep(type === Array ? [...(value as unknown[])] : { ...value }) as Record<string, unknown>;
  Object.setPrototypeOf(copy, Object.getPrototypeOf(value) as object | null);
  for (const key of Object.keys(copy)) copy[key] = fresh(copy[key], seen);
  return copy;
}
