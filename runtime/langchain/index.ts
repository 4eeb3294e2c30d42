export { messageClasses } from "./classes.js";
export type { LangChainOptions } from "./config.js";
export { messages, REMOVE_ALL_MESSAGES, type MessagesField, type MessagesWrite } from "./messages.js";
export { toRunnable } from "./runnable.js";
export { stateTool, type StateTool, type ToolDefinition, type ToolResult } from "./state-tool.js";
export type { TokenEvent } from "./tokens.js";
export { toolAgent, type AgentOptions } from "./tool-agent.js";
export { hasToolCalls } from "./tool-calls.js";
export { toolNode, type Tool, type ToolNode, type Tools } from "./tool-node.js";
