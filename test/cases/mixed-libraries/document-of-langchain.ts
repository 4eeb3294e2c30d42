// expect: ok
import { END } from "graphc";
import { S } from "../ai/shared.js";
import { Document } from "@langchain/core/documents";

export default S.graph({
  start: "work",
  nodes: {
    work: async () => {
      return { messages: new Document({ pageContent: "text" }).pageContent };
    },
  },
  edges: { work: END },
});
