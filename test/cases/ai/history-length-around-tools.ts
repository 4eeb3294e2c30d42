// expect: ok
import { END } from "graphc";
import { toolNode } from "graphc/ai";
import { ask, S, search } from "./shared.js";

export default S.graph({
  start: "nudge",
  nodes: { nudge: () => ({ messages: "Go on." }), model: ask, tools: toolNode({ search }) },
  edges: { nudge: "model", model: "tools", tools: (s) => (s.messages.length < 6 ? "nudge" : END) },
});
