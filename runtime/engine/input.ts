import { GraphError, show, type Refusal } from "../dsl/errors.js";
import { apply } from "./commit.js";
import type { Machine, Values } from "./machine.js";
import { isUpdate } from "./task.js";

export function refuseInput(machine: Machine, problem: string, cause?: unknown): GraphError {
  return new GraphError("invalid-input", `The input to ${show(machine.name)} ${problem}`, cause ? { cause } : {});
}

export function checkKeys(machine: Machine, values: Values): void {
  for (const key of Object.keys(values)) {
    if (!machine.input.includes(key))
      throw refuseInput(machine, `has ${show(key)}, but takes ${machine.input.map(show).join(", ") || "no field"}`);
  }
}

/** Checks the keys of an input and runs its schema. */
export async function checkInput(machine: Machine, input: unknown): Promise<Values> {
  if (!isUpdate(input)) throw refuseInput(machine, `is ${show(input)}, but must be a plain object`);
  checkKeys(machine, input);
  return machine.validate?.(machine, input) ?? input;
}

/** The state that a run starts on: its input, through the reducers. */
export function applyInput(machine: Machine, state: Values, input: Values): Values {
  const next = { ...state };
  try {
    apply(machine, next, input);
  } catch (error) {
    throw refuseInput(machine, (error as Refusal).message, (error as Refusal).cause);
  }
  const missing = machine.required?.filter((field) => !Object.hasOwn(input, field) || next[field] === undefined);
  if (missing?.length) throw refuseInput(machine, `lacks ${missing.map(show).join(", ")}`);
  return next;
}

export function pick(values: Values, fields: readonly string[]): Values {
  return Object.fromEntries(Object.entries(values).filter(([field]) => fields.includes(field)));
}
