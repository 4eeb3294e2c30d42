import type { BaseMessage } from "@langchain/core/messages";
import { END, MessagesDeltaValue, MessagesValue, START, StateGraph, StateSchema } from "@langchain/langgraph";
import type { BaseCheckpointSaver } from "@langchain/langgraph";
import { say, type Talk } from "./talk.js";

type Saver = BaseCheckpointSaver & { db: { pragma(text: string): unknown; close(): void } };

/** From where this file is built. */
const SAVER = new URL("../../../peers/sqlite-saver.js", import.meta.url).href;

/** As durable as graphc: each step is synced to disk before the next starts. */
export async function open(file: string, hasDeltas: boolean): Promise<Talk> {
  const { SqliteSaver } = (await import(SAVER)) as { SqliteSaver: { fromConnString(file: string): Saver } };
  const checkpointer = SqliteSaver.fromConnString(file);
  checkpointer.db.pragma("journal_mode = WAL");
  checkpointer.db.pragma("synchronous = FULL");
  const messages = hasDeltas ? (MessagesDeltaValue as unknown as typeof MessagesValue) : MessagesValue;
  let goal = 0;
  const graph = new StateGraph(new StateSchema({ messages }))
    .addNode("speak", async (s) => ({ messages: [say(s.messages.length)] }))
    .addEdge(START, "speak")
    .addConditionalEdges("speak", (s) => (s.messages.length >= goal ? END : "speak"))
    .compile({ checkpointer });
  const config = { configurable: { thread_id: "t" }, durability: "sync" as const, recursionLimit: 10_000 };
  return {
    until: async (length, given) => ((goal = length), await graph.invoke({ messages: given }, config)).messages,
    load: async () => ((await graph.getState(config)).values as { messages: BaseMessage[] }).messages,
    history: () => graph.getStateHistory(config),
    close: () => checkpointer.db.close(),
  };
}
