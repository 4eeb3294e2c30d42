// The context of the server that is measured. It also tells its parent how large the heap is.
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessageChunk } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import { scriptedModel } from "../test/server/langgraph/model.mjs";

process.on("message", () => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  process.send(heapUsed + external);
});

export default { model: scriptedModel({ BaseChatModel, AIMessageChunk, ChatGenerationChunk }) };
