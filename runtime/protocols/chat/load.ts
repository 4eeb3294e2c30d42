// A saved chat, for a page that opens it.
import type { ChatMessage } from "../messages/index.js";
import { messageOfRun, pauseOf, savedChat, unfinishedRuns, type Chat } from "./chat.js";
import { uiMessages } from "./ui-messages.js";
import { replyId, type UiMessage } from "./ui.js";

export interface LoadedChat {
  id: string;
  messages: UiMessage[];
  status: "running" | "paused" | "failed" | "cancelled" | "done";
  /** The code of what it has failed with. */
  error?: string;
  /** While it is running: what to resume with, so that a reply that ends meanwhile is not missed. */
  resumeFrom?: string;
}

export async function loadChat(chat: Chat): Promise<LoadedChat> {
  // Read in this order, a message is in its run or in the state, whenever the run begins.
  const runs = await unfinishedRuns(chat);
  const { state, history: saved } = await savedChat(chat);
  const { id } = chat.thread;
  const [first] = runs;
  if (first) {
    const queued = runs.flatMap((run) => (run.checkpoint === undefined && messageOfRun(run)) || []);
    const history = queued.reduce(withMessage, saved);
    // A client puts a reply that it does not have last, so one that others will follow needs its place kept.
    const awaited = new Set(runs.slice(0, -1).map((run) => replyId((messageOfRun(run) ?? lastOfUser(saved))?.id)));
    return {
      id,
      messages: uiMessages(history, undefined, awaited),
      status: "running",
      resumeFrom: String(first.number),
    };
  }
  const pause = state?.status === "paused" ? await pauseOf(chat, state.interrupts, state.next) : undefined;
  const messages = uiMessages(saved, pause, new Set());
  if (state?.status !== "failed") return { id, messages, status: pause ? "paused" : "done" };
  const error = state.error?.code ?? "node-failed";
  return error === "aborted" ? { id, messages, status: "cancelled" } : { id, messages, status: "failed", error };
}

/** One that is there already is about to be answered anew. */
function withMessage(history: ChatMessage[], message: ChatMessage): ChatMessage[] {
  const at = history.findIndex(({ id }) => id === message.id);
  return [...(at < 0 ? history : history.slice(0, at)), message];
}

function lastOfUser(history: ChatMessage[]): ChatMessage | undefined {
  return history.findLast(({ role }) => role === "user");
}
