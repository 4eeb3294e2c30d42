// expect: broken-rule
import { toolAgent } from "graphc/ai";
import { S, search } from "./shared.js";

export default toolAgent(S, { tools: { search }, limit: 3, rules: { model: { after: "tools" } } });
