// expect: unbounded-loop
// The id depends on the name alone.
import { END, state } from "graphc";
import { messages } from "graphc/langchain";
import { AIMessage } from "@langchain/core/messages";
const uuidv5 = (name: string) => "id-" + name;
const S = state({ messages: messages() });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async () => {
      return { messages: [new AIMessage({ id: uuidv5("draft"), content: "x" })] };
    },
  },
  edges: { work: (s) => (s.messages.length < 6 ? "work" : END) },
});
