// expect: ok
// bounds: a=1 b=1
import { END } from "graphc";
import { hasToolCalls, stateTool, toolNode } from "graphc/langchain";
import { ask, named, S } from "./shared.js";

const all = (["a", "b"] as const).map((to) => stateTool(S, named(to), () => ({ content: "", goto: to })));

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode(all), a: () => {}, b: () => {} },
  edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model", a: END, b: END },
});
