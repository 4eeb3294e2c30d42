// expect: no-op-write warning
// says: overwrite()
import { END, state } from "graphc";
import { HumanMessage } from "@langchain/core/messages";
import { messages } from "graphc/langchain";

export default state({ messages: messages() }).graph({
  start: "work",
  nodes: { work: (s) => ({ messages: [new HumanMessage("summary"), ...s.messages.slice(-2)] }) },
  edges: { work: END },
});
