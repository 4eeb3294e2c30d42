// Reads values whose shape is not promised.
import { jsonText } from "../../agents/json-text.js";
import type { Json } from "../../dsl/saved.js";
import type { Values } from "../../engine/machine.js";

/** A value that is deeper than this may have a cycle. */
const DEEPEST_PLAIN = 16;

function isJson(value: unknown, depth: number): value is Json {
  if (typeof value !== "object")
    return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  if (value === null) return true;
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return isPlain && depth < DEEPEST_PLAIN && Object.values(value).every((inner) => isJson(inner, depth + 1));
}

/** Any value as JSON, with bigints, maps, sets and cycles. One that is JSON already is not copied. */
export function toJson(value: unknown): Json {
  if (isJson(value, 0)) return value;
  const text = jsonText(value);
  return parseJson(text || "null", text);
}

export function parseJson<T>(text: string, otherwise: T): Json | T {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return otherwise;
  }
}

export function recordOf(value: unknown): Values {
  return typeof value === "object" && value !== null ? (value as Values) : {};
}

export function recordsOf(value: unknown): Values[] {
  return Array.isArray(value) ? value.map(recordOf) : [];
}

/** The first of these that is text, and not empty. */
export function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value !== "");
}
