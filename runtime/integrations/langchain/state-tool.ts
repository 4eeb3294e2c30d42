// A LangChain tool that can also read and write the state, pause, and hand off.
import { tool, type StructuredToolInterface, type ToolRunnableConfig } from "@langchain/core/tools";
import type { Route } from "../../dsl/commands.js";
import type { Fields } from "../../dsl/fields.js";
import type { Run } from "../../dsl/run.js";
import type { State, StateDefinition, Update } from "../../dsl/spec.js";
import type { Values } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import { Refusal, show } from "../../dsl/errors.js";

/** What the model is told. Anything but text and content blocks is sent as JSON. */
type Content =
  | string
  | number
  | boolean
  | null
  | undefined
  | void
  | readonly unknown[]
  | (object & { content?: never; update?: never; goto?: never })
  | { [key: string]: unknown; content?: never; update?: never; goto?: never };

export type ToolResult<F extends Fields, To = never> =
  Content | { content: unknown; update?: Update<F> | undefined; goto?: To | undefined };

type ToolFunction<F extends Fields, C, Args, To> = (
  args: Args,
  s: State<F>,
  run: Run<C>,
) => ToolResult<F, To> | PromiseLike<ToolResult<F, To>>;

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

type ArgumentsOf<Schema> = Schema extends {
  readonly "~standard": { readonly types?: { output: infer Args } | undefined };
}
  ? Args
  : Record<string, unknown>;

/** What `toolNode` lends to one call of a tool, and what it gets back beside the content. */
export interface Scope {
  s: unknown;
  run: Run;
  update?: Values | undefined;
  goto?: Route | undefined;
}

/** By the call that a tool is invoked with. */
export const scopes = new WeakMap<object, Scope>();

export function stateTool<F extends Fields, C, Schema extends object, const To extends Route = never>(
  { fields }: StateDefinition<F, C>,
  definition: ToolDefinition<Schema>,
  fn: ToolFunction<F, C, ArgumentsOf<Schema>, To>,
): StateTool<F, C, NoInfer<To>> {
  const call = async (args: unknown, { toolCall }: ToolRunnableConfig): Promise<unknown> => {
    const scope = toolCall && scopes.get(toolCall);
    if (!scope) throw new Error(`${show(definition.name)} is a stateTool, so only toolNode or toolAgent can run it`);
    const result: unknown = await fn(args as never, scope.s as State<F>, scope.run as Run<C>);
    if (!isUpdate(result) || !["content", "update", "goto"].some((key) => Object.hasOwn(result, key))) return result;
    const { content, update, goto, ...rest } = result;
    const [extra] = Object.keys(rest);
    if (extra !== undefined) throw new Refusal(`returned ${show(extra)}; a result has content, update and goto`);
    if (update !== undefined && !isUpdate(update)) throw new Refusal(`returned ${show(update)} as its update`);
    Object.assign(scope, { update, goto });
    return content;
  };
  const made = tool(call, definition as ToolDefinition<{ type: "object" }>) as unknown as StructuredToolInterface;
  return Object.assign(made, { "~fields": fields });
}
