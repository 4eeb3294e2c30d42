// The graph of weather.ts, in one call.
import { toolAgent } from "graphc/langchain";
import { PROMPT, weather } from "./support/weather.js";

export default toolAgent({ prompt: PROMPT, tools: [weather], limit: 5 });
