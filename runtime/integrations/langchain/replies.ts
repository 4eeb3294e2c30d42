// Sees each reply of a model before the node does, which is the only time that a reply can be told from an edit.
import { BaseCallbackHandler, type HandleLLMNewTokenCallbackFields } from "@langchain/core/callbacks/base";
import { getContextVariable, registerConfigureHook, setContextVariable } from "@langchain/core/context";
import type { BaseMessage } from "@langchain/core/messages";
import type { ChatGeneration, LLMResult } from "@langchain/core/outputs";
import { ensureConfig, mergeConfigs } from "@langchain/core/runnables";
import { AsyncLocalStorageProviderSingleton as Storage } from "@langchain/core/singletons";
import type { Execution } from "../../engine/execution.js";
import { changed } from "./classes.js";
import { lacksItsEnd } from "./finish.js";
import { replyId } from "./reply-ids.js";

const REPLIES = "graphc_replies";

class ReplyHandler extends BaseCallbackHandler {
  readonly name = REPLIES;
  override awaitHandlers = true;
  override raiseError = true;
  readonly execution: Execution;

  constructor(execution: Execution) {
    super();
    this.execution = execution;
  }

  /** A node may join the chunks itself, and the whole then takes the id of the first. */
  override handleLLMNewToken(
    ...[, , runId, , , fields]: [string, unknown, string, string?, unknown?, HandleLLMNewTokenCallbackFields?]
  ): void {
    const { message } = (fields?.chunk ?? {}) as Partial<ChatGeneration>;
    if (!message?.id) return;
    const id = replyId(this.execution, runId, message.id);
    if (id === message.id) return;
    message.response_metadata = { id: message.id, ...message.response_metadata };
    message._updateId(id);
  }

  override handleLLMEnd({ generations }: LLMResult, runId: string): void {
    const answer = generations[0]?.[0] as Partial<ChatGeneration> | undefined;
    if (!answer?.message) return;
    // When `invoke` streams, LangChain leaves OpenAI's reason off the message.
    const reason: unknown = answer.generationInfo?.finish_reason;
    const reply = withMetadata(answer.message, "finish_reason", reason);
    if (lacksItsEnd(reply)) {
      const help = "If this server never sends one, give the model `disableStreaming: true`";
      throw new Error(`The model's stream ended with no finish event, so its reply may not be whole. ${help}`);
    }
    const id = reply.id && replyId(this.execution, runId, reply.id);
    // A cache gives the very message that a history holds, so that one must not change.
    answer.message = id && id !== reply.id ? changed(withMetadata(reply, "id", reply.id), { id }) : reply;
  }
}

function withMetadata(message: BaseMessage, key: string, value: unknown): BaseMessage {
  if (!value || key in message.response_metadata) return message;
  return changed(message, { response_metadata: { ...message.response_metadata, [key]: value } });
}

export function isReplyHandler({ name }: { name: string }): boolean {
  return name === REPLIES;
}

/** Call this inside `runWithConfig`. It uses a hook, since callbacks that a node passes replace the implicit ones. */
export function watchingReplies<T>(execution: Execution, work: () => T): T {
  const current = getContextVariable<ReplyHandler>(REPLIES);
  if (current?.execution === execution) return work();
  const handler = new ReplyHandler(execution);
  try {
    if (!current) registerConfigureHook({ contextVar: REPLIES, inheritable: false });
    setContextVariable(REPLIES, handler);
  } catch {
    // A hook needs `AsyncLocalStorage.enterWith`, which Cloudflare Workers lack.
    return Storage.runWithConfig(mergeConfigs(ensureConfig(), { callbacks: [handler] }), work);
  }
  return work();
}
