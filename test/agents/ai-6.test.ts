import { createAnthropic } from "@ai-sdk/anthropic";
import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport as Transport } from "@ai-sdk/mcp/mcp-stdio";
import { createOpenAI } from "@ai-sdk/openai";
import { aiSuite } from "./suite/ai.js";

await aiSuite({ ai: "ai", major: 6, createOpenAI, createAnthropic, createMCPClient, Transport });
