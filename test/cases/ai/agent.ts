// expect: ok
// bounds: model=5
// calls: 5
import { toolAgent } from "graphc/ai";
import { search } from "./shared.js";

export default toolAgent({ model: "openai/gpt-5", tools: { search }, limit: 5 });
