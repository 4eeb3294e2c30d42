// LangChain's tools and models, as the tool loop calls them.
import type { BaseLanguageModelInput } from "@langchain/core/language_models/base";
import type { BaseChatModel, BindToolsInput } from "@langchain/core/language_models/chat_models";
import { SystemMessage, ToolMessage, type BaseMessage, type BaseMessageLike } from "@langchain/core/messages";
import type { Runnable, RunnableWithFallbacks } from "@langchain/core/runnables";
import { toJsonSchema, Validator } from "@langchain/core/utils/json_schema";
import type { ModelLibrary, ToolCall } from "../../agents/library.js";
import { messageOf, show } from "../../dsl/errors.js";
import { describeIssues, type Schema } from "../../dsl/schema.js";
import type { Values } from "../../engine/machine.js";
import { fitResult } from "./blocks.js";
import { withConfig } from "./config.js";
import { format } from "./format.js";
import { hookCopyOf } from "./metering/hooks.js";
import { metered, scopes } from "./metering/scope.js";
import { resultOf, type Tool } from "./tool-result.js";

/** A chat model, or one that `withFallbacks` has given others. */
export type AgentModel = BaseChatModel | RunnableWithFallbacks<BaseLanguageModelInput, BaseMessage>;

export const library: ModelLibrary<BaseMessage, Tool, readonly Tool[], AgentModel> = {
  format,
  byName,
  schemaOf: ({ schema }) => schema,
  parse,
  jsonSchemaOf,
  runTool: resultOf,
  aroundTool: (attempt, work) => metered(attempt, () => withConfig(attempt, undefined, work)),
  detailsOf: faultsOf,
  async ask(model, { system, messages, tools: own = [], answer, isQuiet }) {
    const { name, description, parameters } = answer ?? {};
    const tools = [...own, ...(answer ? [{ type: "function", function: { name, description, parameters } }] : [])];
    const bound = withTools(model, tools);
    // The results may have been made for another provider's model.
    const provider = (model as Partial<BaseChatModel>)._llmType?.();
    const sent = messages.map((one) => (ToolMessage.isInstance(one) ? fitResult(one, provider) : one));
    const all = (system ? [new SystemMessage(system), ...sent] : sent) as BaseMessageLike[];
    return [await (isQuiet ? bound.invoke(all, { tags: ["nostream"] }) : bound.invoke(all))];
  },
};

/** A model with fallbacks has no `bindTools`, so each of them is given the tools. */
function withTools(model: AgentModel, tools: BindToolsInput[]): Runnable<BaseLanguageModelInput, BaseMessage> {
  if ("fallbacks" in model && "runnable" in model) {
    const [first, ...others] = [model.runnable, ...model.fallbacks].map((one) => withTools(one as AgentModel, tools));
    return first!.withFallbacks(others);
  }
  if (tools.length > 0 && !model.bindTools) throw new TypeError("toolAgent needs a model that can call tools");
  if (scopes.getStore()) hookCopyOf(model);
  return tools.length > 0 ? model.bindTools!(tools) : model;
}

function byName(tools: readonly Tool[]): Map<string, Tool> {
  const named = new Map<string, Tool>();
  for (const tool of tools) {
    if (typeof tool?.invoke !== "function") throw new TypeError(`toolNode takes tools, and was given ${show(tool)}`);
    if ((named.get(tool.name) ?? tool) !== tool) throw new TypeError(`Two tools are named ${show(tool.name)}`);
    named.set(tool.name, tool);
  }
  return named;
}

/** A model writes what a schema takes, and LangChain describes what some of zod's give. */
function jsonSchemaOf(schema: object): Values {
  const { "~standard": standard } = schema as { "~standard"?: { jsonSchema?: { input(options: object): Values } } };
  const made = standard?.jsonSchema?.input({ target: "draft-07" }) ?? (toJsonSchema(schema as never) as Values);
  if (standard && made === schema)
    throw new TypeError("`response` needs a schema of zod, or one that implements Standard JSON Schema");
  return made;
}

/** A tool with no schema that LangChain knows takes what it is given. */
async function parse(schema: unknown, value: unknown): Promise<unknown> {
  const standard = (schema as Partial<Schema> | undefined)?.["~standard"];
  const result = standard ? await standard.validate(value) : { value };
  const faults = result.issues ? ` ${describeIssues(result.issues)}` : standard ? "" : faultsAgainst(schema, value);
  if (result.issues || faults) throw new Error(`the arguments do not fit the schema:${faults}`);
  return result.value;
}

function faultsAgainst(schema: unknown, value: unknown): string {
  try {
    const validator = new Validator(structuredClone(toJsonSchema(schema as never)) as never, "2019-09", false);
    const { errors } = validator.validate(value);
    return errors.map((fault) => `\n${fault.instanceLocation}: ${fault.error}`).join("");
  } catch {
    return "";
  }
}

/** LangChain says what is wrong with the arguments only for a tool with a zod schema, and a model needs to know. */
function faultsOf(error: unknown, { schema }: Tool, { args }: ToolCall): string {
  return messageOf(error).endsWith("did not match expected schema") ? faultsAgainst(schema, args) : "";
}
