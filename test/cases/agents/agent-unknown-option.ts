// expect: type-error
// says: is no key of toolAgent
// says: "tools", "model", "prompt"
import {} from "graphc";
import { toolAgent } from "graphc/langchain";

export default toolAgent({ tools: [], limit: 3, maxIterations: 5 });
