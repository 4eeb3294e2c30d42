// expect: ok
// calls: null
import { generateText } from "ai";
import { inRun, stateTool, toolNode } from "graphc/ai";
import { ask, described, S, toTools } from "./shared.js";

const expert = stateTool(
  S,
  described,
  async ({ text }, _s, run) => (await generateText({ model: inRun(run, run.context.model), prompt: text })).text,
);

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode({ expert }) },
  edges: { model: toTools, tools: "model" },
});
