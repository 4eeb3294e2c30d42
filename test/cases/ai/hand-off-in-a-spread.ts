// expect: ok
// bounds: billing=1
import type { ToolSet } from "ai";
import { END, type Run } from "graphc";
import { stateTool, toolNode } from "graphc/ai";
import { ask, described, S, search, toTools } from "./shared.js";

const transfer = stateTool(S, described, () => ({ content: "", goto: "billing" }));
const desk = { search, transfer };

export default S.graph({
  start: "model",
  nodes: {
    model: { run: ask, limit: 4 },
    tools: toolNode((run) => ({ ...desk, ...(run as Run<{ extra: ToolSet }>).context.extra })),
    billing: () => {},
  },
  edges: { model: toTools, tools: "model", billing: END },
});
