// expect: unbounded-loop
// Each lap replaces the message of the same id.
import { END, state } from "graphc";
import { messages } from "graphc/langchain";
import { AIMessage } from "@langchain/core/messages";

const S = state({ messages: messages() });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async () => {
      const m = new AIMessage("x");
      Object.assign(m, { id: "draft" });
      return { messages: [m] };
    },
  },
  edges: { work: (s) => (s.messages.length < 6 ? "work" : END) },
});
