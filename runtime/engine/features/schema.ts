import { describeIssues, type Schema, type SchemaResult } from "../../dsl/schema.js";
import { checkKeys, refuseInput } from "../input.js";
import type { Machine, Values } from "../machine.js";
import { messageOf } from "../../dsl/errors.js";

/** Runs an input through its `inputSchema`. What the schema fills in or transforms is kept. */
export function validating(schema: Schema): NonNullable<Machine["validate"]> {
  return async (machine, input) => {
    let result: SchemaResult<unknown>;
    try {
      result = await schema["~standard"].validate(input);
    } catch (error) {
      throw refuseInput(machine, `made its schema throw: ${messageOf(error)}`, error);
    }
    if (result.issues) throw refuseInput(machine, `fails its schema: ${describeIssues(result.issues)}`, result.issues);
    const values = { ...input, ...(result.value as Values) };
    checkKeys(machine, values);
    return values;
  };
}
