// expect: ok
import { END, state } from "graphc";
import { RemoveMessage } from "@langchain/core/messages";
import { messages } from "graphc/langchain";

export default state({ messages: messages() }).graph({
  start: "work",
  nodes: { work: (s) => ({ messages: [new RemoveMessage({ id: "__remove_all__" }), ...s.messages.slice(-2)] }) },
  edges: { work: END },
});
