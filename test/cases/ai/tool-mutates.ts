// expect: state-mutation
import { stateTool, toolNode } from "graphc/ai";
import { ask, described, S, toTools } from "./shared.js";

const note = stateTool(S, described, ({ text }, s) => (s.log as string[]).push(text));

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode({ note }) },
  edges: { model: toTools, tools: "model" },
});
