import { RunnableLambda } from "@langchain/core/runnables";
import { END, state } from "graphc";
import { messages } from "graphc/langchain";

export default state({ messages: messages() }).graph({
  start: "reply",
  nodes: { reply: RunnableLambda.from(() => ({ messages: { role: "assistant" as const, content: "hello" } })) },
  edges: { reply: END },
});
