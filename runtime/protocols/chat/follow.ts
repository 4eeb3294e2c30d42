// Turns the events of runs into the chunks of one stream.
import type { Values } from "../../engine/machine.js";
import type { EventView, RunView } from "../../hosts/http/views.js";
import { itemsOf, partsOf, readMessage, readMessages, type ChatMessage } from "../messages/index.js";
import { historyAt, messageOfRun, pauseOf, savedChat, type Chat } from "./chat.js";
import { Reply } from "./reply.js";
import type { HeldReply } from "./request.js";
import { emittedChunk, pauseParts, replyId, type Chunk, type Pause } from "./ui.js";

export interface Client {
  /** It resumes, and so takes each `start` for a message of its own. The reply to a POST is one message. */
  isResuming: boolean;
  canReset: boolean;
  held?: HeldReply | undefined;
}

type Checkpoint = Extract<EventView, { type: "checkpoint" }>;

/** Follows the runs of one stream, in their order. */
export class Follower {
  private readonly chat: Chat;
  private readonly client: Client;
  private readonly chunks: Chunk[] = [];
  /** The ids of the messages that the client has. */
  private readonly seen = new Set<unknown>();
  /** The calls that had no result when the run began. */
  private openCalls = new Set<string>();
  /** The last message of a user's, which names the reply that follows it. */
  private asking: string | undefined;
  private reply: Reply | undefined;
  private last: Checkpoint | undefined;

  constructor(chat: Chat, client: Client) {
    this.chat = chat;
    this.client = client;
    if (client.held) this.reply = new Reply(client.held.id, client.canReset, client.held);
  }

  /** Gives the chunks that each event makes. Returns the run as it has ended, or nothing if `signal` aborts first. */
  async *follow(run: RunView, isLast: boolean, signal: AbortSignal): AsyncGenerator<Chunk[], RunView | undefined> {
    this.asking = messageOfRun(run)?.id ?? this.asking;
    this.last = undefined;
    let [start, shownStart] = [0, 0];
    for await (const event of this.chat.thread.events(run, signal)) {
      // Of a start that is known to have died, the next one begins with what was saved, and the rest is void.
      const isVoid = start < run.starts;
      switch (event.type) {
        case "started":
          start = event.start;
          this.reply?.dropDrafts();
          break;
        case "checkpoint":
          if (!this.last) await this.begin(event, run);
          else if (start > shownStart) await this.catchUp(event);
          else this.reply?.dropDrafts();
          [this.last, shownStart] = [event, start];
          break;
        case "update":
          if (!isVoid) this.show(readMessages(event.update[this.chat.field]));
          break;
        case "custom":
          this.current().write([emittedChunk(event.name, event.data)]);
          break;
        case "token":
          if (isVoid || run.isOver || this.seen.has(event.messageId)) break;
          this.current().token(event.messageId, event.task, event.chunk);
          break;
        case "ended":
          await this.end(event.run, isLast);
          yield this.take();
          return event.run;
        default:
      }
      yield this.take();
    }
    return undefined;
  }

  /** The reply to a message as the thread has it now, for when no events are kept. By default it is the last reply. */
  async replay(asking?: string): Promise<Chunk[]> {
    const { state, history } = await savedChat(this.chat);
    const from = history.findLastIndex(({ id, role }) => role === "user" && (asking ?? id) === id);
    const next = history.findIndex(({ role }, at) => at > from && role === "user");
    if (from < 0 && asking !== undefined) return [];
    this.asking = history[from]?.id;
    this.show(history.slice(from + 1, next < 0 ? undefined : next));
    if (next < 0 && state?.status === "paused") this.pause(await pauseOf(this.chat, state.interrupts, state.next));
    return this.take();
  }

  private take(): Chunk[] {
    return [...this.chunks.splice(0), ...(this.reply?.take() ?? [])];
  }

  /** The reply that new words belong to. */
  private current(): Reply {
    const id = replyId(this.asking);
    if (this.reply && (this.reply.id === id || !this.client.isResuming)) return this.reply;
    this.reply?.dropDrafts();
    this.chunks.push(...(this.reply?.take() ?? []));
    return (this.reply = new Reply(id, this.client.canReset));
  }

  /** A run that goes on with a reply starts from what that has so far. */
  private async begin(event: Checkpoint, run: RunView): Promise<void> {
    const isNew = messageOfRun(run) !== undefined && event.status !== "paused";
    const history = await historyAt(this.chat, event.state(), isNew ? undefined : event.checkpoint);
    const answered = history.findLastIndex(({ role }) => role === "assistant");
    const lastAsking = history.findLastIndex(({ role }) => role === "user");
    this.openCalls = openCallsOf(history.slice(Math.max(answered, 0)));
    if (this.client.held) for (const message of history.slice(Math.max(answered, 0))) this.reply!.correct(message);
    else if (!isNew) {
      // Users may have written since a call that still waits.
      const goesBack = this.client.isResuming && !this.reply && this.openCalls.size > 0 && answered < lastAsking;
      const from = goesBack ? history.findLastIndex(({ role }, at) => role === "user" && at < answered) : lastAsking;
      this.asking = history[from]?.id;
      this.show(history.slice(from + 1).filter(isOfReply));
    }
    for (const message of history) this.seen.add(message.id);
    this.asking = history[lastAsking]?.id;
  }

  /** Finished tasks may have written what no event has told, as the calls beside one that waits for approval do. */
  private async catchUp(event: Checkpoint): Promise<void> {
    const { thread, field } = this.chat;
    const items = itemsOf(event.state()[field]);
    const known = items.findLastIndex((item) => this.seen.has(item.id) && readMessage(item).role === "user");
    this.show(readMessages(items.slice(known + 1)));
    if (event.status !== "done")
      for (const { update } of await thread.pending(event.checkpoint)) this.show(readMessages(update[field]));
  }

  /** A node may write again what the client has, or put a summary before the user's words. */
  private show(messages: readonly ChatMessage[]): void {
    const known = messages.findLastIndex(({ id, role }) => role === "user" && this.seen.has(id));
    let added: ChatMessage[] = [];
    const flush = (): void => {
      if (added.some(({ role }) => role === "assistant")) this.current();
      this.reply?.add(added);
      added = [];
    };
    for (const message of messages.slice(known + 1)) {
      if (this.seen.has(message.id)) {
        if (message.role === "assistant") this.reply?.correct(message);
      } else if (isOfReply(message)) added.push(message);
      else if (message.role === "user") {
        flush();
        this.asking = message.id;
      }
      if (message.role !== "remove") this.seen.add(message.id);
    }
    flush();
  }

  private async end(run: RunView, isLast: boolean): Promise<void> {
    const { chat, last } = this;
    if (!last && run.isExpired && !this.client.held) {
      const saved = await this.replay(this.asking);
      for (const chunk of saved) this.chunks.push(chunk);
    }
    if (last) await this.catchUp(last);
    this.reply?.dropDrafts();
    // One that never began has changed nothing, and a later one says what still waits.
    if (!last || !isLast) return;
    const pause = run.status === "paused" ? await pauseOf(chat, run.interrupts, last.next) : undefined;
    this.closeQuestions(pause);
    if (pause) this.pause(pause);
    this.reply?.release();
  }

  private pause(pause: Pause): void {
    this.current().pause(pause, (call) => this.openCalls.has(call));
  }

  /** A part cannot be taken out of a message, so a question that no longer waits says so. */
  private closeQuestions(pause: Pause | undefined): void {
    const open = new Set(pause ? pauseParts(pause).map(({ id }) => id) : []);
    for (const { type, id, data } of this.client.held?.parts ?? []) {
      const isOwn = type === "data-question" || type === "data-breakpoint";
      if (isOwn && typeof id === "string" && !open.has(id))
        this.reply!.write([{ type, id, data: { ...(data as Values), isOpen: false } }]);
    }
  }
}

function openCallsOf(turn: readonly ChatMessage[]): Set<string> {
  const open = new Set(turn.flatMap((message) => partsOf(message, "tool-call")).map(({ id }) => id));
  for (const message of turn) for (const { id } of partsOf(message, "tool-result")) open.delete(id);
  return open;
}

function isOfReply({ role }: ChatMessage): boolean {
  return role === "assistant" || role === "tool";
}
