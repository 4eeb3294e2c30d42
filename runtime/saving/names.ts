// Ids, namespaces and keys as text that every database can hold and compare.
import { invalidInput, show } from "../dsl/errors.js";
import { utf8 } from "./bytes.js";

/** PostgreSQL cannot index much more than twice this. */
const LONGEST = 1024;

/** Escapes NUL, the other control characters and lone surrogates, as JSON does. */
export function escapeName(name: unknown, what: string): string {
  if (typeof name !== "string") throw invalidInput(`${what} must be a string, and is ${show(name)}`);
  return JSON.stringify(name).slice(1, -1);
}

export function unescapeName(text: string): string {
  return JSON.parse(`"${text}"`) as string;
}

export function checkLength(text: string, what: string): string {
  if (utf8(text).length > LONGEST) throw invalidInput(`${what} is longer than ${LONGEST} bytes`);
  return text;
}
