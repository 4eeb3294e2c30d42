// expect: unbounded-loop
import { END, state } from "graphc";
import { AIMessage, RemoveMessage } from "@langchain/core/messages";
import { messages } from "graphc/langchain";

export default state({ messages: messages() }).graph({
  start: "work",
  nodes: { work: (s) => ({ messages: [new RemoveMessage({ id: s.messages[0]!.id! }), new AIMessage("x")] }) },
  edges: { work: (s) => (s.messages.length > 4 ? END : "work") },
});
