// What a model is called and what it has used, from wherever each client puts that.
import type { AIMessage, UsageMetadata } from "@langchain/core/messages";
import type { ChatGeneration, Generation } from "@langchain/core/outputs";
import type { Values } from "../../../engine/machine.js";
import type { ModelName, Tokens } from "../../../usage/index.js";

/** A chat model or a text model, of any copy of LangChain. */
export interface Model {
  model?: unknown;
  modelName?: unknown;
  _llmType(): string;
  _modelType(): string;
  getLsParams?(options: unknown): { ls_model_name?: string; ls_provider?: string };
}

/** What a reply has said of itself so far. */
export interface Reported {
  tokens?: Tokens | undefined;
  name?: string | undefined;
}

/** What `_generate` gives. A text model has a list of generations for each prompt. */
export interface Generated {
  generations: Generation[] | Generation[][];
  llmOutput?: { tokenUsage?: Record<string, number | undefined>; model?: unknown } | undefined;
}

function firstText(...candidates: unknown[]): string | undefined {
  return candidates.find((one): one is string => typeof one === "string" && one !== "");
}

export function nameOf(model: Model, options: unknown = {}): ModelName {
  const { ls_model_name: name, ls_provider: provider } = model.getLsParams?.(options) ?? {};
  return { name: firstText(name, model.model, model.modelName), provider: provider ?? model._llmType() };
}

/** Some clients give zeros for what their server has left out, and no real call uses nothing. */
function tokensOf(
  usage: { [K in keyof UsageMetadata]?: UsageMetadata[K] | undefined } | undefined,
): Tokens | undefined {
  if (!usage?.input_tokens && !usage?.output_tokens) return undefined;
  return {
    inputTokens: usage.input_tokens ?? 0,
    outputTokens: usage.output_tokens ?? 0,
    cacheReadTokens: usage.input_token_details?.cache_read ?? 0,
    cacheWriteTokens: usage.input_token_details?.cache_creation ?? 0,
  };
}

function sum(one: Tokens | undefined, other: Tokens | undefined): Tokens | undefined {
  if (!one || !other) return one ?? other;
  const both = (key: keyof Tokens): number => (one[key] ?? 0) + (other[key] ?? 0);
  return {
    inputTokens: both("inputTokens"),
    outputTokens: both("outputTokens"),
    cacheReadTokens: both("cacheReadTokens"),
    cacheWriteTokens: both("cacheWriteTokens"),
  };
}

/** Each piece of a stream has the tokens that it adds. */
export function readChunk(reported: Reported, { message, generationInfo: info }: Partial<ChatGeneration>): void {
  const { usage_metadata: usage, response_metadata: metadata, additional_kwargs: more } = (message ?? {}) as AIMessage;
  // Ollama's text model has no message to put its counts on.
  const counts = { input_tokens: info?.prompt_eval_count as number, output_tokens: info?.eval_count as number };
  reported.tokens = sum(reported.tokens, tokensOf(usage ?? counts));
  reported.name ??= firstText(metadata?.model_name, metadata?.model, info?.model_name, more?.model);
}

/** An event of `streamEvents` has all the tokens so far. */
export function readEvent(reported: Reported, event: { usage?: UsageMetadata; responseMetadata?: Values }): void {
  reported.tokens = tokensOf(event.usage) ?? reported.tokens;
  reported.name ??= firstText(event.responseMetadata?.model_name, event.responseMetadata?.model);
}

/** Where a request asks for several choices, each has the usage of all. An estimate by the client is not read. */
export function readResult(reported: Reported, { generations, llmOutput }: Generated): void {
  const [first] = generations;
  readChunk(reported, (Array.isArray(first) ? first[0] : first) ?? {});
  const usage = llmOutput?.tokenUsage;
  reported.tokens ??= tokensOf({ input_tokens: usage?.promptTokens, output_tokens: usage?.completionTokens });
  reported.name ??= firstText(llmOutput?.model);
}
