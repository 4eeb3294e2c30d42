// expect: ok
import { stateTool, toolNode } from "graphc/ai";
import { ask, described, S, toTools } from "../ai/shared.js";

const pay = stateTool(S, described, ({ text }, _s, run) => run.interrupt<string>(text));

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode({ pay }) },
  edges: { model: toTools, tools: "model" },
});
