// expect: unbounded-loop
// The id is drawn once, so each lap replaces the same message.
import { END, state } from "graphc";
import { messages } from "graphc/langchain";
import { randomUUID } from "node:crypto";
const ID = randomUUID();
const S = state({ messages: messages() });

export default S.graph({
  input: [],
  start: "work",
  nodes: {
    work: async () => {
      return { messages: [{ role: "user" as const, content: "x", id: ID }] };
    },
  },
  edges: { work: (s) => (s.messages.length < 6 ? "work" : END) },
});
