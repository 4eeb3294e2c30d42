// expect: ok
import { END } from "graphc";
import { stateTool, toolNode } from "graphc/langchain";
import { named, S } from "./shared.js";

const t = stateTool(S, named("t"), () => ({ content: "", update: { used: 1 } }));

export default S.graph({
  input: ["messages"],
  start: "tools",
  nodes: { tools: toolNode([t]), many: () => {} },
  edges: { tools: (s) => (s.used >= 2 ? "many" : END), many: END },
});
