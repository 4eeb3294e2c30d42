// A value on one line, or in full, with chat messages as a person would read them.
import { inspect, type InspectOptions } from "node:util";

/** What is read of a LangChain message. The class is not imported, since a project may do without it. */
interface Message {
  type: string;
  name?: string;
  text: string;
  tool_calls?: { name: string; args: unknown }[];
}

export function isMessage(value: unknown): value is Message {
  return Symbol.for("langchain.message") in Object(value);
}

/** LangChain's own way to print a message takes a dozen lines. */
function readable(value: unknown, depth = 0): unknown {
  if (typeof value !== "object" || value === null || depth > 3) return value;
  if (isMessage(value)) {
    const { type, name, text, tool_calls: calls = [] } = value;
    const said = text !== "" || calls.length === 0 ? { [name ?? type]: text } : {};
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
