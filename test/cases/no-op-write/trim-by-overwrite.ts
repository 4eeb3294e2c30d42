// expect: ok
import { END, overwrite, state } from "graphc";
import { messages } from "graphc/langchain";

export default state({ messages: messages() }).graph({
  start: "work",
  nodes: { work: (s) => ({ messages: overwrite(s.messages.slice(-2)) }) },
  edges: { work: END },
});
