// expect: mixed-libraries error
import { END, state } from "graphc";
import { toolAgent } from "graphc/ai";
import * as langChain from "graphc/langchain";

const agent = toolAgent({ model: "openai/gpt-5", tools: {}, limit: 2, input: [], output: [] });

export default state({ chat: langChain.messages() }).graph({
  start: "agent",
  nodes: { agent: { graph: agent } },
  edges: { agent: END },
});
