// The values that a client gives to a graph's fields.
import { GraphError } from "../dsl/errors.js";
import type { SchemaIssue } from "../dsl/schema.js";
import type { HeldTypes } from "../engine/accepts.js";
import { pick } from "../engine/input.js";
import type { Machine, Values } from "../engine/machine.js";
import { isUpdate } from "../engine/task.js";
import { entryOf, Misfit, Reader } from "./reader.js";
import { either, fieldError, kindOf } from "./words.js";

/** The input of a run. What the `inputSchema` judges is converted where it can be, and left to `checkInputSchema`. */
export function readInput(machine: Machine, json: unknown): Values {
  const { schema } = machine.accepts ?? {};
  const input = readFields(machine, json, schema);
  refuseMissing(
    input,
    machine.required?.filter((field) => !entryOf(schema, field)),
  );
  return input;
}

/** An edit of a thread. One that writes a field of the `inputSchema` must pass that, or it would be a way round it. */
export async function readEdit(machine: Machine, json: unknown): Promise<Values> {
  const { schema } = machine.accepts ?? {};
  const fields = isUpdate(json) ? Object.keys(json) : [];
  if (!machine.validate || !fields.some((field) => !schema || entryOf(schema, field))) return readUpdate(machine, json);
  return pick(await validated(machine, readFields(machine, json, schema)), fields);
}

/** Values for some of the `input` fields, by the fields' own types. */
export function readUpdate(machine: Machine, json: unknown): Values {
  return readFields(machine, json, undefined);
}

function readFields(machine: Machine, json: unknown, schema: NonNullable<Machine["accepts"]>["schema"]): Values {
  if (!isUpdate(json)) throw fieldError("invalid-input", [], `must be an object, and is ${kindOf(json)}`);
  const { input, shared } = machine.accepts ?? {};
  const read = (field: string, value: unknown): unknown => {
    if (!machine.input.includes(field)) {
      const takes = machine.input.length > 0 ? either(machine.input.map((name) => JSON.stringify(name))) : "none";
      throw fieldError("invalid-input", [field], `is no input field; ${JSON.stringify(machine.name)} takes ${takes}`);
    }
    if (value === undefined) return value;
    const bySchema = entryOf(schema, field);
    const result = new Reader(shared, { isOpen: !!bySchema }).read(
      value,
      bySchema ?? entryOf(input, field) ?? "unknown",
    );
    if (!(result instanceof Misfit)) return result;
    // A schema may take more than its type says, as one that coerces does.
    if (bySchema) return value;
    throw fieldError("invalid-input", [field, ...result.path], result.problem());
  };
  return Object.fromEntries(Object.entries(json).map(([field, value]) => [field, read(field, value)]));
}

function refuseMissing(input: Values, required: readonly string[] = []): void {
  const missing = required.find((field) => entryOf(input, field) === undefined);
  if (missing !== undefined) throw fieldError("invalid-input", [missing], "is required, and is missing");
}

/** Refuses now what the `inputSchema` would refuse when the run starts. `input` is from `readInput`, and stays as it is. */
export async function checkInputSchema(machine: Machine, input: Values): Promise<void> {
  refuseMissing(await validated(machine, input), machine.required);
}

async function validated(machine: Machine, input: Values): Promise<Values> {
  try {
    return (await machine.validate?.(machine, input)) ?? input;
  } catch (error) {
    const [issue] = error instanceof GraphError && Array.isArray(error.cause) ? (error.cause as SchemaIssue[]) : [];
    if (!issue) throw error;
    const keys = [...(issue.path ?? [])].map((part) => (typeof part === "object" ? part.key : part));
    const path = keys.map((key) => (typeof key === "number" ? key : String(key)));
    throw fieldError("invalid-input", path, `fails the schema: ${issue.message.slice(0, 300)}`);
  }
}

/** Refuses a value that a field cannot hold. It is the real value, and not its JSON. */
export function checkHeld({ fields, shared }: HeldTypes, field: string, value: unknown): void {
  const result = new Reader(shared, { isReal: true, isOpen: true }).read(value, entryOf(fields, field) ?? "unknown");
  if (result instanceof Misfit) throw fieldError("invalid-input", [field, ...result.path], result.problem());
}
