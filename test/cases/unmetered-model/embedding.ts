// expect: ok
// calls: 0
import { embed } from "ai";
import { openai } from "@ai-sdk/openai";
import { END } from "graphc";
import { S } from "../ai/shared.js";

export default S.graph({
  budget: { calls: 1 },
  start: "work",
  nodes: {
    work: async () => {
      await embed({ model: openai.embedding("text-embedding-3-small"), value: "q" });
    },
  },
  edges: { work: END },
});
