// expect: type-error
// says: limit
import { tool } from "@langchain/core/tools";
import { toolAgent } from "graphc/langchain";
import { named } from "./shared.js";

const t = tool(({ text }) => text, named("t"));

export default toolAgent({ tools: [t] });
