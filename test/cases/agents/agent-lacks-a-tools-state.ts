// expect: type-error
import { stateTool, toolAgent } from "graphc/langchain";
import { named, S } from "./shared.js";

const t = stateTool(S, named("t"), (_args, s) => s.user);

export default toolAgent({ tools: [t], limit: 3 });
