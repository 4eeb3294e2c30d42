// expect: ok
// calls: 3
import { toolAgent } from "graphc/ai";
import { S, search } from "./shared.js";

const history = { maxTokens: 2000 };

export default toolAgent(S, { tools: { search }, limit: 3, history });
