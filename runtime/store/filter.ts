import { isUpdate } from "../engine/task.js";
import { GraphError, show } from "../errors.js";
import type { Codec, Json } from "../saving/codec.js";

/** By key of the value: what it must equal, or operators such as `{ $gte: 3 }`. Every entry must hold. */
export type Filter = Readonly<Record<string, unknown>>;

/** The same text for equal values. The order of keys and members makes no difference, nor does the sign of zero. */
function canonical(json: Json): string {
  if (typeof json !== "object" || json === null) return JSON.stringify(json);
  if (Array.isArray(json)) return `[${json.map(canonical).join()}]`;
  const unordered = (parts: Json): string => `{${(parts as Json[]).map(canonical).sort().join()}}`;
  if (json.$ === "object" || json.$ === "bare") return unordered(json.v!);
  if (json.$ === "Set" || json.$ === "Map") return json.$ + unordered(json.v!);
  if (json.$ === "number" && json.v === "-0") return "0";
  return (Object.hasOwn(json, "$") ? "$" : "") + unordered(Object.entries(json));
}

/** Only values of one scale can be compared. */
function scaleOf(value: unknown): string | undefined {
  if (typeof value === "number" || typeof value === "bigint") return "number";
  if (typeof value === "string") return "text";
  return value instanceof Date ? "time" : undefined;
}

export function matcherOf(filter: Filter | undefined, codec: Codec): (value: unknown) => boolean {
  if (filter !== undefined && !isUpdate(filter))
    throw new GraphError("invalid-input", `A filter must be a plain object, and is ${show(filter)}`);
  const textOf = (value: unknown): string => canonical(codec.encode(value, "filter"));

  const testOf = (operator: string, operand: unknown): ((found: unknown) => boolean) => {
    const ordered = (holds: (a: number, b: number) => boolean): ((found: unknown) => boolean) => {
      const scale = scaleOf(operand);
      if (!scale)
        throw new GraphError(
          "invalid-input",
          `The filter's ${operator} takes a number, a string or a Date, and was given ${show(operand)}`,
        );
      return (found) => scaleOf(found) === scale && holds(found as number, operand as number);
    };
    const among = (all: unknown, wanted: boolean): ((found: unknown) => boolean) => {
      if (!Array.isArray(all)) throw new GraphError("invalid-input", `The filter's ${operator} takes a list`);
      const texts = new Set(all.map(textOf));
      return (found) => texts.has(textOf(found)) === wanted;
    };
    switch (operator) {
      case "$eq":
      case "$ne":
        return among([operand], operator === "$eq");
      case "$in":
      case "$nin":
        return among(operand, operator === "$in");
      case "$gt":
        return ordered((a, b) => a > b);
      case "$gte":
        return ordered((a, b) => a >= b);
      case "$lt":
        return ordered((a, b) => a < b);
      case "$lte":
        return ordered((a, b) => a <= b);
      default:
        throw new GraphError(
          "invalid-input",
          `A filter has no operator ${show(operator)}; to match such a key, wrap its object in $eq`,
        );
    }
  };

  const tests = Object.entries(filter ?? {}).flatMap(([key, wanted]) => {
    const operators =
      isUpdate(wanted) && Object.keys(wanted).some((name) => name.startsWith("$")) ? wanted : { $eq: wanted };
    return Object.entries(operators).map(([operator, operand]) => ({ key, holds: testOf(operator, operand) }));
  });
  return (value) =>
    tests.every(({ key, holds }) =>
      holds(
        typeof value === "object" && value !== null && Object.hasOwn(value, key) ? (value as Filter)[key] : undefined,
      ),
    );
}
