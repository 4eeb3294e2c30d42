// expect: ok
// bounds: steps=3
import { END, state, sum, value } from "graphc";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { z } from "zod";

const S = state({ n: sum(), score: value(0) });

declare const model: BaseChatModel;

export default S.graph({
  start: "work",
  nodes: {
    work: async () => {
      const { score } = await model
        .withStructuredOutput<{ score: number }>(z.object({ score: z.number() }))
        .invoke("grade");
      return { score, n: 1 };
    },
  },
  edges: { work: (s) => (s.score >= 0.8 || s.n > 2 ? END : "work") },
});
