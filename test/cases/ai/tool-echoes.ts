// expect: state-echo
import { stateTool, toolNode } from "graphc/ai";
import { ask, described, S, toTools } from "./shared.js";

const note = stateTool(S, described, ({ text }, s) => ({ content: "", update: { log: [...s.log, text] } }));

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode({ note }) },
  edges: { model: toTools, tools: "model" },
});
