// The kinds of field whose reducer is graphc's own, and so is the same in every build.
import { isOverwrite } from "../dsl/commands.js";
import type { Values } from "../engine/machine.js";
import { addend, appended, merged } from "../engine/reducers.js";
import { isUpdate } from "../engine/task.js";

export function isFoldable(kind: string | undefined): boolean {
  return kind === "value" || kind === "sum" || kind === "append" || kind === "merge";
}

/** What a field holds after a write. */
export function folded(kind: string | undefined, held: unknown, write: unknown): unknown {
  if (isOverwrite(write)) return write.value;
  if (kind === "sum") return (held as number) + addend(write);
  if (kind === "append") return appended(held as unknown[], write);
  return kind === "merge" ? merged(held, write) : write;
}

/** The write that takes a field which combines writes from one value to another, if there is one. */
export function writeBetween(
  kind: string | undefined,
  before: unknown,
  after: unknown,
): { write: unknown } | undefined {
  if (kind === "sum" && typeof before === "number" && typeof after === "number") return { write: after - before };
  if (kind === "append" && Array.isArray(before) && Array.isArray(after))
    return isEqual(before, after.slice(0, before.length)) ? { write: after.slice(before.length) } : undefined;
  if (kind === "merge" && isUpdate(before) && isUpdate(after)) {
    const changed = Object.entries(after).filter(([key, value]) => !isEqual(before[key], value));
    const isWhole = Object.keys(before).every((key) => Object.hasOwn(after, key));
    return isWhole ? { write: Object.fromEntries(changed) } : undefined;
  }
  return isEqual(before, after) ? { write: undefined } : undefined;
}

/** Whether two values that a checkpoint can hold have the same contents. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  if (a instanceof Date) return Object.is(+a, +(b as Date));
  if (a instanceof Map || a instanceof Set) return isEqual([...a], [...(b as Set<unknown>)]);
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => isEqual((a as Values)[key], (b as Values)[key]));
}
