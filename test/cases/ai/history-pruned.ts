// expect: no-op-write
import { pruneMessages } from "ai";
import { END } from "graphc";
import { S } from "./shared.js";

export default S.graph({
  start: "work",
  nodes: {
    work: async (s) => {
      return { messages: pruneMessages({ messages: s.messages, toolCalls: "all" }) };
    },
  },
  edges: { work: END },
});
