// expect: mixed-libraries error
import { END, state } from "graphc";
import { messages } from "graphc/ai";
import * as langChain from "graphc/langchain";

export default state({ messages: messages(), older: langChain.messages() }).graph({
  start: "work",
  nodes: { work: async () => {} },
  edges: { work: END },
});
