import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { CALENDAR, connect } from "../../../specs/support/mcp.js";
import { CLIENTS } from "../../langchain/clients.js";
import { makeProject } from "../../support/project.js";
import { textOf } from "../../support/providers/format.js";
import type { Driver } from "./driver.js";

const ROLES: Record<string, string> = { human: "user", ai: "assistant" };

export const langChain: Driver = {
  project: makeProject,
  imports: `import type { BaseChatModel as Model } from "@langchain/core/language_models/chat_models";
    import { tool } from "@langchain/core/tools";
    import { messages, stateTool, toolAgent, toolNode, type Tool } from "graphc/langchain";
    type ToolSet = Tool[];`,
  tool: (name, schema, fn) => `tool(${fn}, { name: "${name}", description: "${name}", schema: ${schema} })`,
  stateTool: (name, schema, fn) =>
    `stateTool(S, { name: "${name}", description: "${name}", schema: ${schema} }, ${fn})`,
  tools: (...names) => `[${names.join(", ")}]`,
  models: {
    chat: CLIENTS.openai,
    responses: (url) => CLIENTS.openai(url, { useResponsesApi: true }),
    anthropic: CLIENTS.anthropic,
  },
  read: ({ type, content, tool_calls: calls, status }) => [
    {
      role: ROLES[type] ?? type,
      text: textOf(Array.isArray(content) ? content.filter((block) => block.type !== "reasoning") : content),
      calls,
      isError: status === "error",
    },
  ],
  idOf: ({ id }) => id,
  reply: (id, calls) => new AIMessage({ id, content: "", tool_calls: calls }),
  withImage: (text, base64) =>
    new HumanMessage({
      content: [
        { type: "text", text },
        { type: "image_url", image_url: { url: `data:image/png;base64,${base64}` } },
      ],
    }),
  async mcp() {
    const { tools, close } = connect(CALENDAR);
    return { tools: await tools(), close };
  },
};
