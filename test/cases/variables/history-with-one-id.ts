// expect: unbounded-loop
import { END, state } from "graphc";
import { AIMessage } from "@langchain/core/messages";
import { messages } from "graphc/langchain";

export default state({ messages: messages() }).graph({
  start: "work",
  nodes: { work: () => ({ messages: new AIMessage({ id: "draft", content: "x" }) }) },
  edges: { work: (s) => (s.messages.length > 4 ? END : "work") },
});
