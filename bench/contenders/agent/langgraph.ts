// A graph with `ToolNode`, which loads less than `createAgent` from the package `langchain`.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { HumanMessage, SystemMessage } from "@langchain/core/messages";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { echo } from "../../specs/support/langchain-echo.js";

const prompt = new SystemMessage("Use the tool.");

export default (model: BaseChatModel) => {
  const bound = model.bindTools!([echo]);
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("model", async (s) => ({ messages: [await bound.invoke([prompt, ...s.messages])] }))
    .addNode("tools", new ToolNode([echo]))
    .addEdge(START, "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model")
    .compile();
  return async () => (await graph.invoke({ messages: [new HumanMessage("go")] })).messages.at(-1)!.text;
};
