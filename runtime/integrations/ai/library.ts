// The AI SDK's tools and models, as the tool loop calls them.
import { asSchema, type FlexibleSchema, type LanguageModel } from "ai";
import type { ModelLibrary, ToolScope } from "../../agents/library.js";
import { lastReplyIn } from "../../agents/open-calls.js";
import type { Values } from "../../engine/machine.js";
import { ask } from "./ask.js";
import { format } from "./format.js";
import type { GivenMessage } from "./message.js";
import { inScope } from "./scope.js";
import { callOptions, parse, resultOf, toolsByName, type RunnableTool, type ToolRecord } from "./tool-result.js";

/** `field` has the history, of which a tool is given what came before the reply that calls it. */
export function libraryFor(field: string): ModelLibrary<GivenMessage, RunnableTool, ToolRecord, LanguageModel> {
  const before = ({ s }: ToolScope): GivenMessage[] => {
    const history = (s as Values)[field] as GivenMessage[];
    return history.slice(0, lastReplyIn(format, history));
  };
  return {
    format,
    byName: toolsByName,
    schemaOf: ({ inputSchema }) => inputSchema,
    parse,
    jsonSchemaOf: async (schema) => (await asSchema(schema as FlexibleSchema).jsonSchema) as Values,
    approvalOf(tool, call, scope) {
      const { needsApproval } = tool;
      if (typeof needsApproval !== "function") return needsApproval;
      return async (input) => needsApproval.call(tool, input, await callOptions(tool, call, scope, before(scope)));
    },
    isRemote: ({ type, execute }) => type === "provider" && !execute,
    runTool: (tool, call, scope) => resultOf(tool, call, scope, before(scope)),
    aroundTool: inScope,
    ask,
  };
}
