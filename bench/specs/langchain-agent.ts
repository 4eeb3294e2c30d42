import { toolAgent } from "graphc/langchain";
import { echo } from "./support/langchain-echo.js";

export default toolAgent({ prompt: "Use the tool.", tools: [echo], limit: 11 });
