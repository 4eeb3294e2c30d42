// expect: no-op-write
import { END } from "graphc";
import { S } from "./shared.js";

export default S.graph({
  start: "work",
  nodes: {
    work: async (s) => {
      return { messages: s.messages.slice(-4) };
    },
  },
  edges: { work: END },
});
