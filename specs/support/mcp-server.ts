// A small MCP server on stdio, for the assistant.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "calendar", version: "1.0.0" });

server.registerTool(
  "weekday",
  { description: "The day of the week of a date", inputSchema: { date: z.string().describe("As YYYY-MM-DD") } },
  ({ date }) => {
    if (!z.iso.date().safeParse(date).success) throw new Error(`${date} is no date`);
    const day = new Date(date).toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });
    return { content: [{ type: "text", text: `${date} is a ${day}` }] };
  },
);

await server.connect(new StdioServerTransport());
