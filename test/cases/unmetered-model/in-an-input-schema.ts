// expect: unmetered-model warning
// says: the `budget` of "in-an-input-schema" does not hold for these calls
// calls: null
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { END, state, value } from "graphc";
import { z } from "zod";

const model = new FakeListChatModel({ responses: ["yes"] });

export default state({ text: value("") }).graph({
  inputSchema: z.object({ text: z.string().refine(async (text) => (await model.invoke(text)).text === "yes") }),
  budget: { calls: 1 },
  start: "answer",
  nodes: { answer: async (s) => ({ text: (await model.invoke(s.text)).text }) },
  edges: { answer: END },
});
