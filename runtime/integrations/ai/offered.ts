// Tools as a model is told of them, with nothing left for the SDK to run or to check.
import { asSchema, jsonSchema, type FlexibleSchema } from "ai";
import { isUpdate } from "../../engine/task.js";
import { toolsByName, type ToolRecord } from "./tool-result.js";

/** For a node of your own that calls `generateText` or `streamText`, and leaves the model's calls to a `toolNode`. */
export function withoutExecute<T extends ToolRecord>(
  tools: T,
): { [Name in keyof T]: { inputSchema: FlexibleSchema<unknown> } } {
  const entries = [...toolsByName(tools)].map(([name, tool]) => {
    // What a search of tools has found lasts for one `generateText`, so a deferred tool would never be offered.
    const { execute: _run, needsApproval: _ask, onInputAvailable: _tell, deferLoading: _defer, ...rest } = tool;
    return [name, tool.type === "provider" ? rest : { ...rest, inputSchema: unchecked(tool.inputSchema) }];
  });
  return Object.fromEntries(entries) as never;
}

/** A history keeps the arguments as the model gave them, and a tool node parses them once. */
export function unchecked(given: FlexibleSchema): FlexibleSchema {
  const schema = asSchema(given);
  return jsonSchema(() => schema.jsonSchema, {
    validate: async (value) =>
      isUpdate(value) || (await schema.jsonSchema).type !== "object"
        ? { success: true, value }
        : { success: false, error: new Error("the arguments are no JSON object") },
  });
}
