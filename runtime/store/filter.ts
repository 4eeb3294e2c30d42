import { isUpdate } from "../engine/task.js";
import { GraphError, show } from "../errors.js";
import type { Codec } from "../saving/codec.js";

/** By key of the value: what it must equal, or operators such as `{ $gte: 3 }`. Every entry must hold. */
export type Filter = Readonly<Record<string, unknown>>;

export function matcherOf(filter: Filter | undefined, codec: Codec): (value: unknown) => boolean {
  if (filter !== undefined && !isUpdate(filter))
    throw new GraphError("invalid-input", `A filter must be a plain object, and is ${show(filter)}`);
  // The order of an object's keys makes no difference to a filter.
  const textOf = (value: unknown): string =>
    JSON.stringify(codec.encode(value, "filter"), (_, part: unknown) =>
      isUpdate(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
    );

  const testOf = (operator: string, operand: unknown): ((found: unknown) => boolean) => {
    const ordered = (holds: (a: number, b: number) => boolean) => (found: unknown) =>
      typeof found === typeof operand &&
      found instanceof Date === operand instanceof Date &&
      found !== null &&
      holds(found as number, operand as number);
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
