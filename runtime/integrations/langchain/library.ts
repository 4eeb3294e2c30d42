// LangChain's tools and models, as the tool loop calls them.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { SystemMessage, ToolMessage, type BaseMessage, type BaseMessageLike } from "@langchain/core/messages";
import { toJsonSchema, Validator } from "@langchain/core/utils/json_schema";
import type { ModelLibrary, ToolCall } from "../../agents/library.js";
import { messageOf, show } from "../../dsl/errors.js";
import { fitResult } from "./blocks.js";
import { withConfig } from "./config.js";
import { format } from "./format.js";
import { hookCopyOf } from "./metering/hooks.js";
import { metered, scopes } from "./metering/scope.js";
import { resultOf, type Tool } from "./tool-result.js";

export const library: ModelLibrary<BaseMessage, Tool, readonly Tool[], BaseChatModel> = {
  format,
  byName,
  runTool: resultOf,
  aroundTool: (attempt, work) => metered(attempt, () => withConfig(attempt, undefined, work)),
  detailsOf: faultsOf,
  async ask(model, { system, messages, tools }) {
    if (tools.length > 0 && !model.bindTools) throw new TypeError("toolAgent needs a model that can call tools");
    if (scopes.getStore()) hookCopyOf(model);
    const bound = tools.length > 0 ? model.bindTools!([...tools]) : model;
    // The results may have been made for another provider's model.
    const provider = (model as Partial<BaseChatModel>)._llmType?.();
    const sent = messages.map((one) => (ToolMessage.isInstance(one) ? fitResult(one, provider) : one));
    return [await bound.invoke((system ? [new SystemMessage(system), ...sent] : sent) as BaseMessageLike[])];
  },
};

function byName(tools: readonly Tool[]): Map<string, Tool> {
  const named = new Map<string, Tool>();
  for (const tool of tools) {
    if (typeof tool?.invoke !== "function") throw new TypeError(`toolNode takes tools, and was given ${show(tool)}`);
    if ((named.get(tool.name) ?? tool) !== tool) throw new TypeError(`Two tools are named ${show(tool.name)}`);
    named.set(tool.name, tool);
  }
  return named;
}

/** LangChain says what is wrong with the arguments only for a tool with a zod schema, and a model needs to know. */
function faultsOf(error: unknown, { schema }: Tool, { args }: ToolCall): string {
  if (!messageOf(error).endsWith("did not match expected schema")) return "";
  try {
    const validator = new Validator(structuredClone(toJsonSchema(schema as never)) as never, "2019-09", false);
    const { errors } = validator.validate(args);
    return errors.map((fault) => `\n${fault.instanceLocation}: ${fault.error}`).join("");
  } catch {
    return "";
  }
}
