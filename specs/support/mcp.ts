// The tools of an MCP server on stdio, as LangChain tools.
import { fileURLToPath } from "node:url";
import { tool } from "@langchain/core/tools";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport, type StdioServerParameters } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Tool } from "graphc/langchain";

export const CALENDAR: StdioServerParameters = {
  command: process.execPath,
  args: ["--import", "tsx", "mcp-server.ts"],
  cwd: fileURLToPath(new URL(".", import.meta.url)),
};

/** The server starts when its tools are first asked for. */
export function connect(server: StdioServerParameters): { tools: () => Promise<Tool[]>; close: () => Promise<void> } {
  const client = new Client({ name: "assistant", version: "1.0.0" });
  const call = async (name: string, args: unknown, signal: AbortSignal | undefined): Promise<string> => {
    const params = { name, arguments: args as Record<string, unknown> };
    const { content, isError } = (await client.callTool(params, undefined, signal && { signal })) as CallToolResult;
    const text = content.map((block) => (block.type === "text" ? block.text : `[${block.type}]`)).join("\n");
    if (isError) throw new Error(text);
    return text;
  };
  const list = async (): Promise<Tool[]> => {
    await client.connect(new StdioClientTransport(server));
    const { tools } = await client.listTools();
    return tools.map(({ name, description = name, inputSchema: schema }) =>
      tool((args, { signal }) => call(name, args, signal), { name, description, schema }),
    );
  };
  let listed: Promise<Tool[]> | undefined;
  return { tools: () => (listed ??= list()), close: () => client.close() };
}
