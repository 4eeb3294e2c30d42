// A stateTool as one of LangChain's tools.
import { tool, type StructuredToolInterface, type ToolRunnableConfig } from "@langchain/core/tools";
import { runStateTool, type ArgumentsOf, type ToolFunction } from "../../agents/state-tool.js";
import type { Route } from "../../dsl/commands.js";
import type { Fields } from "../../dsl/fields.js";
import type { StateDefinition } from "../../dsl/spec.js";
import { ownCalls } from "./tool-result.js";

export interface StateTool<F extends Fields = Fields, C = unknown, To = never> extends StructuredToolInterface {
  readonly "~fields": F;
  /** For the type checker alone. */
  readonly "~run"?: ToolFunction<F, C, never, To>;
}

export interface ToolDefinition<Schema> {
  name: string;
  description: string;
  /** The arguments, as a zod object or a JSON Schema. */
  schema: Schema;
  /** Ends a `toolAgent` once this tool has succeeded. */
  returnDirect?: boolean;
}

export function stateTool<F extends Fields, C, Schema extends object, const To extends Route = never>(
  { fields }: StateDefinition<F, C>,
  definition: ToolDefinition<Schema>,
  fn: ToolFunction<F, C, ArgumentsOf<Schema>, To>,
): StateTool<F, C, NoInfer<To>> {
  const call = (args: unknown, { toolCall }: ToolRunnableConfig): Promise<unknown> =>
    runStateTool(definition.name, fn, args, toolCall && ownCalls.get(toolCall));
  const made = tool(call, definition as ToolDefinition<{ type: "object" }>) as unknown as StructuredToolInterface;
  return Object.assign(made, { "~fields": fields });
}
