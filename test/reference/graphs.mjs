// The same graphs as `chat` and `nested` in test/server/langgraph/graphs.ts.
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessageChunk } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import { tool } from "@langchain/core/tools";
import { END, interrupt, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { z } from "zod";
import { scriptedModel } from "../server/langgraph/model.mjs";

const model = scriptedModel({ BaseChatModel, AIMessageChunk, ChatGenerationChunk });
const add = tool(({ n }) => `sum ${n + 1}`, {
  name: "add",
  description: "Adds 1",
  schema: z.object({ n: z.number() }),
});

const buildChat = () =>
  new StateGraph(MessagesAnnotation)
    .addNode("agent", async ({ messages }, config) => {
      const { text } = messages.at(-1);
      if (text === "fail") throw new Error("a secret cause");
      if (text === "ask")
        return { messages: [{ role: "assistant", content: `Got ${interrupt({ question: "ok?" })}` }] };
      if (text === "emit") config.writer({ progress: 1 });
      return { messages: [await model.invoke(messages)] };
    })
    .addNode("tools", new ToolNode([add]))
    .addEdge(START, "agent")
    .addConditionalEdges("agent", ({ messages }) => (messages.at(-1).tool_calls?.length ? "tools" : END))
    .addEdge("tools", "agent")
    .compile();

export const chat = buildChat();

export const nested = new StateGraph(MessagesAnnotation)
  .addNode("inner", buildChat())
  .addNode("after", () => ({ messages: [{ role: "assistant", content: "Bye" }] }))
  .addEdge(START, "inner")
  .addEdge("inner", "after")
  .addEdge("after", END)
  .compile();
