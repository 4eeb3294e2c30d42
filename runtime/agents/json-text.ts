// A value as JSON for a model to read. `JSON.stringify` throws on some values, and empties others without a word.
import type { Values } from "../engine/machine.js";
import { isUpdate } from "../engine/task.js";
import { messageOf } from "../dsl/errors.js";

/** An iterator may have no end. */
const MOST_ITEMS = 1_000_000;

/** Never throws, since the tool that made the value has done its work. */
export function jsonText(value: unknown): string {
  try {
    const isCode = typeof value === "function" || typeof value === "symbol";
    return JSON.stringify(isCode ? unreadable(typeof value) : plain(value, new Set())) ?? "";
  } catch (error) {
    return `[The tool ran, but its result is unreadable: ${messageOf(error)}]`;
  }
}

/** Text that was cut inside a character is no valid JSON to a provider. */
export function wellFormed(text: string): string {
  return text.replaceAll(/\p{Surrogate}/gu, "\uFFFD");
}

function unreadable(what: string): string {
  return `[unreadable ${what}]`;
}

function plain(given: unknown, around: Set<unknown>): unknown {
  const { toJSON } = (given ?? {}) as { toJSON?: unknown };
  const value: unknown = typeof toJSON === "function" ? toJSON.call(given) : given;
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (around.has(given)) return "[circular]";
  around.add(given);
  const made = opened(value, (inner) => plain(inner, around));
  around.delete(given);
  return made;
}

function opened(value: object, each: (inner: unknown) => unknown): unknown {
  const record = (entries: [string, unknown][]): Values =>
    Object.fromEntries(entries.map(([key, inner]) => [key, each(inner)]));
  if (Array.isArray(value)) return value.map(each);
  if (value instanceof RegExp) return String(value);
  if (value instanceof String || value instanceof Number || value instanceof Boolean) return each(value.valueOf());
  if (value instanceof Error)
    return record(
      Object.entries({ name: value.name, message: value.message, cause: value.cause }).concat(Object.entries(value)),
    );
  if (value instanceof Map && [...value.keys()].every((key) => typeof key === "string"))
    return record([...(value as Map<string, unknown>)]);
  const entries = Object.entries(value);
  // An object with keys of its own, such as one page of a search, says more by those than by its items.
  const isCollection =
    entries.length === 0 || value instanceof Map || value instanceof Set || ArrayBuffer.isView(value);
  if (isCollection && Symbol.iterator in value) return itemsOf(value as Iterable<unknown>).map(each);
  // A promise, a `Response` or a class with only private fields would come out as `{}`.
  return entries.length > 0 || isUpdate(value) ? record(entries) : unreadable(value.constructor?.name || "object");
}

function itemsOf(items: Iterable<unknown>): unknown[] {
  const all: unknown[] = [];
  for (const item of items) if (all.push(item) > MOST_ITEMS) throw new Error(`it has more than ${MOST_ITEMS} items`);
  return all;
}
