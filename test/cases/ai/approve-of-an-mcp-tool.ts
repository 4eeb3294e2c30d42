// expect: ok
// calls: 3
import type { ToolSet } from "ai";
import type { MCPClient } from "@ai-sdk/mcp";
import { toolAgent } from "graphc/ai";
import { S, search } from "./shared.js";

declare const client: MCPClient;

export default toolAgent(S, {
  tools: async (): Promise<ToolSet> => ({ search, ...(await client.tools()) }),
  limit: 3,
  approve: { remove: true },
});
