// A thread as a chat: the field that has its messages, and what it and its queue hold now.
import { REMOVE_ALL_MESSAGES } from "../../agents/messages.js";
import { isOverwrite } from "../../dsl/commands.js";
import { show } from "../../dsl/errors.js";
import type { Values } from "../../engine/machine.js";
import type { Caller } from "../../hosts/http/caller.js";
import { HttpError } from "../../hosts/http/errors.js";
import type { Action, ServedGraph } from "../../hosts/http/service.js";
import type { ServedThread } from "../../hosts/http/thread.js";
import type { RunView, StateView } from "../../hosts/http/views.js";
import { readMessages, type ChatMessage } from "../messages/index.js";
import type { Pause } from "./ui.js";

const MOST_CANCELLED = 50;
const LARGEST_KEPT_FILE = 16_384;

export interface ChatGraph {
  graph: ServedGraph;
  field: string;
}

export interface Chat extends ChatGraph {
  thread: ServedThread;
}

export function chatGraph(caller: Caller, name: string): ChatGraph {
  const graph = caller.graph(name);
  const { fields, input, output } = graph.machine;
  const usable = input.filter((field) => fields[field] === "messages" && output.includes(field));
  const field = usable.length === 1 ? usable[0] : usable.find((one) => one === "messages");
  if (field !== undefined) return { graph, field };
  const problem =
    usable.length === 0
      ? "has no messages() field that is in both its input and its output"
      : `has the messages() fields ${usable.map(show).join(" and ")}; name the chat's own "messages"`;
  throw new HttpError(422, "unsupported", `The graph ${show(name)} is no chat: it ${problem}`);
}

/** Nothing only if there is no thread with this id. */
export async function findChat(caller: Caller, of: ChatGraph, id: string, action?: Action): Promise<Chat | undefined> {
  const thread = await caller.findThread(id, action);
  if (thread?.graph && thread.graph.machine !== of.graph.machine)
    throw new HttpError(409, "thread-mismatch", `The chat is of the graph ${show(thread.graph.name)}`);
  return thread && { ...of, thread };
}

/** With what a step under way has finished. An agent that is a subgraph has all its turn there until it ends. */
export async function historyAt({ thread, field }: Chat, values: Values, pendingAt?: string): Promise<ChatMessage[]> {
  const pending = pendingAt === undefined ? [] : await thread.pending(pendingAt);
  const history = new Map<string | undefined, ChatMessage>();
  for (const write of [values[field], ...pending.map(({ update }) => update[field])]) {
    if (isOverwrite(write)) history.clear();
    for (const message of readMessages(write)) {
      if (message.role !== "remove") history.set(message.id, message);
      else if (message.id === REMOVE_ALL_MESSAGES) history.clear();
      else history.delete(message.id);
    }
  }
  return [...history.values()];
}

export async function savedChat(chat: Chat): Promise<{ state: StateView | undefined; history: ChatMessage[] }> {
  const state = await chat.thread.state();
  const pendingAt = state?.status === "done" ? undefined : state?.checkpoint;
  return { state, history: state ? await historyAt(chat, state.values, pendingAt) : [] };
}

export async function pauseOf({ thread }: Chat, questions: Pause["questions"], next: Pause["next"]): Promise<Pause> {
  return { questions, next, canAnswer: await thread.permits.may("answer") };
}

/** The earlier first. A run that was cancelled in the queue may have ended before an earlier one. */
export async function unfinishedRuns({ thread }: Chat): Promise<RunView[]> {
  const { runs: last, unfinished } = thread.info;
  if (unfinished === 0) return [];
  const runs = await thread.runs({ from: last - unfinished + 1, limit: unfinished + MOST_CANCELLED });
  const more = runs.some(({ isOver }) => isOver)
    ? await thread.runs({ to: last - unfinished, limit: MOST_CANCELLED })
    : [];
  return [...runs, ...more].filter(({ isOver }) => !isOver).reverse();
}

/** A run keeps its message for a page that loads while it is queued. Large files are left for the thread to hold. */
export function detailsOf(message: ChatMessage): Values {
  const parts = message.parts.filter((part) => part.type !== "file" || part.url.length <= LARGEST_KEPT_FILE);
  return { chatMessage: { ...message, parts } };
}

/** The user's message that a run was started with, if it came by this protocol. */
export function messageOfRun({ details }: RunView): ChatMessage | undefined {
  return details.chatMessage as ChatMessage | undefined;
}
