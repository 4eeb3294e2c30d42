// expect: ok
// calls: 6
import { toolAgent } from "graphc/ai";
import { z } from "zod";
import { S, search } from "./shared.js";

export default toolAgent(S, {
  tools: { search },
  limit: 3,
  approve: { search: ({ text }) => text.length > 9 },
  history: { maxTokens: 2000, summarize: true },
  response: z.object({ city: z.string() }),
  rules: { tools: { after: "model" } },
});
