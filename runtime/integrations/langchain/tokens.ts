// Turns what LangChain reports from inside a node into `token` and `custom` events.
import { BaseCallbackHandler, type HandleLLMNewTokenCallbackFields } from "@langchain/core/callbacks/base";
import { AIMessageChunk, convertToChunk, type BaseMessage } from "@langchain/core/messages";
import type { ChatGeneration, LLMResult } from "@langchain/core/outputs";
import type { TokenEventBase } from "../../agents/token-event.js";
import type { Attempt } from "../../engine/attempt.js";
import { replyId } from "./reply-ids.js";

export interface TokenEvent<Node = string> extends TokenEventBase<Node> {
  /** The piece as the model gave it, with any fragments of tool calls. */
  chunk: AIMessageChunk;
}

export class TokenHandler extends BaseCallbackHandler {
  readonly name: string;
  /** This is what makes a plain `invoke` stream. */
  readonly lc_prefer_streaming = true;
  override awaitHandlers = true;
  private readonly attempt: Attempt;
  private readonly task: string;
  /** The calls of models that are under way and not muted, with the id of each one's message once it has begun. */
  private readonly running = new Map<string, string | undefined>();

  /** LangChain keeps one handler of each name, so a stream inside another's node needs a name of its own. */
  constructor(attempt: Attempt, task: string, name: string) {
    super();
    this.attempt = attempt;
    this.task = task;
    this.name = name;
  }

  override handleLLMStart(...[, , runId, , , tags]: [unknown, unknown, string, string?, unknown?, string[]?]): void {
    if (!tags?.includes("nostream")) this.running.set(runId, undefined);
  }

  override handleChatModelStart(...args: Parameters<TokenHandler["handleLLMStart"]>): void {
    this.handleLLMStart(...args);
  }

  override handleLLMNewToken(
    ...[text, , runId, , , fields]: [string, unknown, string, string?, unknown?, HandleLLMNewTokenCallbackFields?]
  ): void {
    const { chunk } = fields ?? {};
    this.emitToken(runId, chunk && "message" in chunk ? (chunk.message as AIMessageChunk) : new AIMessageChunk(text));
  }

  /** The answer of a model that cannot stream, or of a cache, is one token. */
  override handleLLMEnd({ generations }: LLMResult, runId: string): void {
    const answer = generations[0]?.[0] as Partial<ChatGeneration> | undefined;
    if (answer && this.running.has(runId) && this.running.get(runId) === undefined)
      this.emitToken(runId, answer.message ? asChunk(answer.message) : new AIMessageChunk(answer.text ?? ""));
    this.running.delete(runId);
  }

  override handleLLMError(_error: unknown, runId: string): void {
    this.running.delete(runId);
  }

  override handleCustomEvent(name: string, data: unknown): void {
    this.attempt.publish("custom", { name, data });
  }

  private emitToken(runId: string, chunk: AIMessageChunk): void {
    if (!this.running.has(runId)) return;
    // A message keeps the id of its first piece, and LangChain names one that has none after the run.
    const messageId = this.running.get(runId) ?? replyId(this.attempt.execution, runId, chunk.id ?? `run-${runId}`);
    this.running.set(runId, messageId);
    this.attempt.publish("token", { task: this.task, messageId, text: chunk.text, chunk });
  }
}

function asChunk(message: BaseMessage): AIMessageChunk {
  return AIMessageChunk.isInstance(message) ? message : (convertToChunk(message) as AIMessageChunk);
}
