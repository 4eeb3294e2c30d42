// expect: ok
// bounds: steps=6 model=3 tools=3
import { tool } from "@langchain/core/tools";
import { END } from "graphc";
import { toolAgent } from "graphc/langchain";
import { named } from "./shared.js";

const t = tool(({ text }) => text, named("t"));

export default toolAgent({ tools: [t], limit: { max: 3, else: END }, output: ["messages"] });
