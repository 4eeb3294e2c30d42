import { invalidInput, show } from "../dsl/errors.js";
import type { Json } from "../dsl/saved.js";
import type { Filter } from "../dsl/store.js";
import { isUpdate } from "../engine/task.js";
import type { Codec } from "../saving/codec.js";

type Test = (value: unknown) => boolean;

/** A filter may come from a model or a request, and may hold one part many times over, or itself. */
const MOST_FILTERS = 100_000;
const DEEPEST = 100;

/** Other query languages give these an object of operators, so they would pass for keys of the value. */
const FOREIGN = ["$not", "$expr"];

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

function hasOperators(wanted: unknown): wanted is Filter {
  return isUpdate(wanted) && Object.keys(wanted).some((name) => name.startsWith("$"));
}

function entryOf(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null && Object.hasOwn(value, key) ? (value as Filter)[key] : undefined;
}

export function matcherOf(whole: Filter | undefined, codec: Codec): Test {
  const textOf = (value: unknown): string => canonical(codec.encode(value, "filter"));

  const testOf = (operator: string, operand: unknown): Test => {
    const ordered = (holds: (a: number, b: number) => boolean): Test => {
      const scale = scaleOf(operand);
      if (!scale)
        throw invalidInput(
          `The filter's ${operator} takes a number, a string or a Date, and was given ${show(operand)}`,
        );
      return (found) => scaleOf(found) === scale && holds(found as number, operand as number);
    };
    const among = (all: unknown, wanted: boolean): Test => {
      if (!Array.isArray(all)) throw invalidInput(`The filter's ${operator} takes a list`);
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
      case "$or":
      case "$and":
        throw invalidInput(`The filter's ${operator} joins whole filters, and cannot stand under a key`);
      default:
        throw invalidInput(`A filter has no operator ${show(operator)}; to match such a key, wrap its object in $eq`);
    }
  };

  const testsOf = (key: string, wanted: unknown, depth: number): Test[] => {
    if (key === "$or" || key === "$and") {
      if (!Array.isArray(wanted))
        throw invalidInput(`The filter's ${key} takes a list of filters, and was given ${show(wanted)}`);
      const parts = Array.from(wanted, (part) => compile(part, depth + 1));
      return key === "$and" ? parts : [(value) => parts.some((holds) => holds(value))];
    }
    if (key.startsWith("$") && (!hasOperators(wanted) || FOREIGN.includes(key))) {
      const hint = FOREIGN.includes(key) ? "" : `; to match such a key, write { ${show(key)}: { $eq: value } }`;
      throw invalidInput(`A filter has no operator ${show(key)} at its top, only $or and $and${hint}`);
    }
    return Object.entries(hasOperators(wanted) ? wanted : { $eq: wanted }).map(([operator, operand]) => {
      const holds = testOf(operator, operand);
      return (value) => holds(entryOf(value, key));
    });
  };

  let count = 0;
  const compile = (filter: unknown, depth: number): Test => {
    if (!isUpdate(filter)) throw invalidInput(`A filter must be a plain object, and is ${show(filter)}`);
    if (count++ > MOST_FILTERS || depth > DEEPEST)
      throw invalidInput(`A filter may hold ${MOST_FILTERS} others, nested ${DEEPEST} deep`);
    const tests = Object.entries(filter).flatMap(([key, wanted]) => testsOf(key, wanted, depth));
    return (value) => tests.every((holds) => holds(value));
  };
  return compile(whole === undefined ? {} : whole, 0);
}
