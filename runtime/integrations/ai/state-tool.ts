// A stateTool as one of the AI SDK's tools.
import { jsonSchema, type FlexibleSchema, type InferSchema, type Tool } from "ai";
import type { ToolScope } from "../../agents/library.js";
import { runStateTool, type ToolFunction } from "../../agents/state-tool.js";
import type { Route } from "../../dsl/commands.js";
import type { Fields } from "../../dsl/fields.js";
import type { StateDefinition } from "../../dsl/spec.js";

// oxlint-disable-next-line typescript/no-explicit-any -- as in the SDK's own `Tool`, which must stand for any tool
export interface StateTool<F extends Fields = Fields, C = unknown, To = never, Args = any> {
  description: string;
  inputSchema: FlexibleSchema<Args>;
  readonly "~fields": F;
  /** For the type checker alone. */
  readonly "~run"?: ToolFunction<F, C, never, To>;
}

type InputOf<Schema> = Schema extends FlexibleSchema ? InferSchema<Schema> : Record<string, unknown>;

export type ToolDefinition<Schema> = Pick<
  Tool<NoInfer<InputOf<Schema>>, unknown>,
  "title" | "needsApproval" | "toModelOutput" | "providerOptions"
> & {
  description: string;
  strict?: boolean;
  /** Ends a `toolAgent` once this tool has succeeded. */
  returnDirect?: boolean;
} & (
    | { inputSchema: Schema; schema?: never }
    /** The form of `graphc/langchain`. A model knows the tool by its key in the record, whatever its `name`. */
    | { name?: string; schema: Schema; inputSchema?: never }
  );

export function stateTool<F extends Fields, C, Schema extends object, const To extends Route = never>(
  S: StateDefinition<F, C>,
  definition: ToolDefinition<Schema>,
  fn: ToolFunction<F, C, InputOf<Schema>, To>,
): StateTool<F, C, NoInfer<To>, InputOf<Schema>>;
export function stateTool(
  { fields }: StateDefinition<Fields>,
  definition: { name?: string; schema?: object; inputSchema?: object },
  fn: ToolFunction<Fields, unknown, never, unknown>,
): object {
  const { name = "", schema, inputSchema = schema, ...rest } = definition;
  if (!inputSchema) throw new TypeError("A stateTool needs an inputSchema");
  const isBare = typeof inputSchema === "object" && !("~standard" in inputSchema || "jsonSchema" in inputSchema);
  return {
    ...rest,
    inputSchema: isBare ? jsonSchema(inputSchema) : inputSchema,
    "~fields": fields,
    "~execute": (input: unknown, scope: ToolScope) => runStateTool(name, fn, input, scope),
  };
}
