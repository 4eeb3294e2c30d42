// A value on one line, or in full, with chat messages as a person would read them.
import { inspect, type InspectOptions } from "node:util";
import { chatMessageOf } from "./chat.js";

/** A message, printed as it is, takes a dozen lines. */
function readable(value: unknown, depth = 0): unknown {
  if (typeof value !== "object" || value === null || depth > 3) return value;
  const message = chatMessageOf(value);
  if (message) {
    const { role, name, text, calls } = message;
    const said = text !== "" || calls.length === 0 ? { [name ?? role]: text } : {};
    return { ...said, ...(calls.length > 0 && { calls: calls.map((call) => ({ [call.name]: call.args })) }) };
  }
  if (Array.isArray(value)) return value.map((item) => readable(item, depth + 1));
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, readable(item, depth + 1)]));
}

const BRIEF: InspectOptions = {
  depth: 6,
  breakLength: Infinity,
  compact: true,
  maxStringLength: 200,
  maxArrayLength: 20,
};
const FULL: InspectOptions = { depth: null, maxArrayLength: null, maxStringLength: null };

export function describeValue(value: unknown, length: "brief" | "full", colors: boolean): string {
  return inspect(readable(value), { ...(length === "brief" ? BRIEF : FULL), colors });
}
