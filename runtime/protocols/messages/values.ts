// Reads values whose shape is not promised.
import { jsonText } from "../../agents/json-text.js";
import type { Json } from "../../dsl/saved.js";
import type { Values } from "../../engine/machine.js";

/** Any value as JSON, with bigints, maps, sets and cycles. */
export function toJson(value: unknown): Json {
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
