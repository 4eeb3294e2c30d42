// The words of a refusal. They name the kind of what came, and never a long value.
import { GraphError, type ErrorCode } from "../dsl/errors.js";
import type { ShortType } from "../engine/accepts.js";
import { wordsForClass } from "./instances.js";

/** `field` is a path such as `items[2].price`. */
export type FieldError = GraphError & { field: string };

export type Key = string | number;

const [LONGEST_TEXT, MOST_CHOICES] = [60, 12];

export function fieldError(code: ErrorCode, path: readonly Key[], problem: string, node?: string): FieldError {
  const field = path.map(stepOf).join("").replace(/^\./, "");
  const shown = field.length > 200 ? `${field.slice(0, 100)}…${field.slice(-100)}` : field;
  const whose = node === undefined ? "" : `In ${JSON.stringify(node)}, `;
  const message = field ? `${whose}\`${shown}\` ${problem}` : `The input ${problem}`;
  return Object.assign(new GraphError(code, message, node === undefined ? {} : { node }), { field });
}

function stepOf(key: Key): string {
  if (typeof key === "number") return `[${key}]`;
  const isShort = key.length <= LONGEST_TEXT;
  if (isShort && /^[A-Za-z_$][\w$]*$/.test(key)) return `.${key}`;
  return `[${JSON.stringify(isShort ? key : `${key.slice(0, LONGEST_TEXT)}…`)}]`;
}

export function kindOf(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return "a number out of range";
  if (Array.isArray(value)) return "a list";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

export function either(words: readonly string[]): string {
  const all = [...new Set(words)];
  const shown = all.length > MOST_CHOICES ? [...all.slice(0, MOST_CHOICES), `${all.length - MOST_CHOICES} more`] : all;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} or ${shown.at(-1)}` : (shown[0] ?? "left out");
}

/** What `members` gives has no union and nothing shared. */
export function wordsFor(members: readonly ShortType[]): string {
  return either(members.flatMap(wordsForMember));
}

function wordsForMember(type: ShortType): string[] {
  if (typeof type === "string") return WORDS[type];
  if ("among" in type) return type.among.map((value) => JSON.stringify(value));
  if ("texts" in type) {
    const pattern = type.texts.map((text, at) => text + (type.holes[at] ? `\${${type.holes[at]}}` : ""));
    return [`a string like \`${pattern.join("")}\``];
  }
  if ("instanceOf" in type) return [wordsForClass(type.instanceOf)];
  if ("mapOf" in type) return ["a list of pairs", "an object"];
  if (!("items" in type)) return ["has" in type ? "an object" : "a list"];
  const { items, least, rest } = type;
  return [`a list of ${rest ? `at least ${least}` : least < items.length ? `${least} to ${items.length}` : least}`];
}

const WORDS: Record<ShortType & string, string[]> = {
  unknown: ["any value"],
  string: ["a string"],
  number: ["a number"],
  bigint: ["a whole number, or its digits as a string"],
  boolean: ["true", "false"],
  null: ["null"],
  undefined: [],
  object: ["an object", "a list"],
};
