import { createAnthropic } from "ai-7-anthropic";
import { createMCPClient } from "ai-7-mcp";
import { Experimental_StdioMCPTransport as Transport } from "ai-7-mcp/mcp-stdio";
import { createOpenAI } from "ai-7-openai";
import { aiSuite } from "./suite/ai.js";

await aiSuite({ ai: "ai-7", major: 7, createOpenAI, createAnthropic, createMCPClient, Transport });
