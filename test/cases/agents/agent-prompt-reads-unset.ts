// expect: read-before-write
import { toolAgent } from "graphc/langchain";
import { S } from "./shared.js";

export default toolAgent(S, { tools: [], limit: 2, input: ["messages"], prompt: (s) => `Help ${s.user}` });
