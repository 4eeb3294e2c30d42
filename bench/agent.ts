// An engine's own time in a tool agent: what it adds to the same model and tool in a hand-written loop.
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, HumanMessage, type BaseMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import agent from "./generated/agent.js";
import { race, type Target } from "./measure.js";
import { echo } from "./specs/agent.js";

const TURNS = 10;

class InstantModel extends BaseChatModel {
  _llmType(): string {
    return "instant";
  }

  async _generate({ length }: BaseMessage[]): Promise<ChatResult> {
    const calls =
      length > 2 * TURNS
        ? []
        : [{ id: `call${length}`, name: "echo", args: { text: `${length}` }, type: "tool_call" as const }];
    return {
      generations: [{ text: "", message: new AIMessage({ id: `ai${length}`, content: "", tool_calls: calls }) }],
    };
  }
}

const model = new InstantModel({});

async function byHand(messages: BaseMessage[]): Promise<{ messages: BaseMessage[] }> {
  for (;;) {
    const reply = await model.invoke(messages);
    messages.push(reply);
    if (!reply.tool_calls?.length) return { messages };
    messages.push(...(await Promise.all(reply.tool_calls.map((call) => echo.invoke(call)))));
  }
}

const langgraph = new StateGraph(MessagesAnnotation)
  .addNode("model", async (s) => ({ messages: [await model.invoke(s.messages)] }))
  .addNode("tools", new ToolNode([echo]))
  .addEdge(START, "model")
  .addConditionalEdges("model", toolsCondition)
  .addEdge("tools", "model")
  .compile();

export async function toolAgent(): Promise<Target[]> {
  const expected = ["go", ...Array.from({ length: TURNS }, (_, turn) => ["", String(2 * turn + 1)]).flat(), ""];
  const runs: Record<string, (messages: BaseMessage[]) => Promise<{ messages: BaseMessage[] }>> = {
    "a hand-written loop": byHand,
    graphc: (messages) => agent.invoke({ messages }, { context: { model } }),
    "LangGraph.js": (messages) => langgraph.invoke({ messages }),
  };
  const contenders = Object.entries(runs).map(([name, run]) => ({
    name,
    units: 1,
    expected,
    run: async () => (await run([new HumanMessage("go")])).messages.map(({ content }) => content),
  }));
  const [hand = 0, ours = 0, peer = 0] = await race("A tool agent of 10 turns, on an instant model", "run", contenders);
  return [{ what: "own time, LangGraph.js ÷ graphc", value: (peer - hand) / (ours - hand), atLeast: 20 }];
}
