// expect: type-error
// says: does not fit the field
import { state, value } from "graphc";
import { messages, toolAgent } from "graphc/ai";
import { z } from "zod";

export default toolAgent(state({ messages: messages(), response: value<number>() }), {
  model: "openai/gpt-5",
  tools: {},
  limit: 3,
  response: z.string(),
});
