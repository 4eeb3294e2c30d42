import { sqliteCheckpointer } from "graphc/sqlite";
import chat from "../../generated/chat.js";
import { say, type Talk } from "./talk.js";

export async function open(file: string): Promise<Talk> {
  const checkpointer = await sqliteCheckpointer(file);
  const graph = chat.with({ checkpointer, thread: "t", context: { say } });
  return {
    until: async (turns, messages) => (await graph.invoke({ turns, messages })).messages,
    load: async () => (await graph.getState())!.values.messages,
    history: () => graph.getStateHistory(),
    close: () => checkpointer.close(),
  };
}
