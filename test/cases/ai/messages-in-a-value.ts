// expect: ok
import type { ModelMessage } from "ai";
import { END, state, value } from "graphc";
import { messages } from "graphc/ai";

export default state({ messages: messages(), draft: value<ModelMessage[]>([]) }).graph({
  start: "work",
  nodes: { work: async () => {} },
  edges: { work: END },
});
