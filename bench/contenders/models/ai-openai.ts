import { createOpenAI } from "@ai-sdk/openai";

export default createOpenAI({ apiKey: "none", baseURL: process.env.MODEL_URL }).chat("gpt-4o");
