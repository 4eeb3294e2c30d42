import { toolAgent } from "graphc/ai";
import { echo } from "./support/ai-echo.js";

export default toolAgent({ prompt: "Use the tool.", tools: { echo }, limit: 11 });
