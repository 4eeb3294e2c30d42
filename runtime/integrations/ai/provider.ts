// What graphc reads of the interface between the SDK and a provider's model, in its versions 2, 3 and 4.
import type { Tokens } from "../../dsl/usage.js";
import type { FinishReason } from "./message.js";

export interface ProviderModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  readonly supportedUrls: unknown;
  doGenerate(params: CallParams): PromiseLike<ProviderResult>;
  doStream(params: CallParams): PromiseLike<ProviderStream>;
}

export interface CallParams {
  prompt: object;
  abortSignal?: AbortSignal | undefined;
  headers?: Record<string, string | undefined> | undefined;
  providerOptions?: Record<string, object> | undefined;
}

interface InputTokens {
  total?: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** Version 2 has a bare reason and bare counts. */
export interface ProviderFinish {
  finishReason?: FinishReason | string | undefined;
  usage?: {
    inputTokens?: number | InputTokens;
    outputTokens?: number | { total?: number };
    cachedInputTokens?: number;
  };
}

export interface ProviderCall {
  type: "tool-call";
  toolCallId: string;
  toolName: string;
  input: string;
  providerExecuted?: boolean;
}

/** A part of a reply, whole or streamed. There are other types, which pass unread. */
export type ProviderPart =
  | ProviderCall
  | { type: "text" | "reasoning"; text: string }
  | { type: "text-delta" | "reasoning-delta" | "tool-input-delta"; id: string; delta: string }
  | { type: "tool-input-start"; id: string; toolName: string }
  | { type: "response-metadata"; modelId?: string }
  | { type: "error"; error: unknown }
  | ({ type: "finish" } & ProviderFinish);

export interface ProviderResult extends ProviderFinish {
  content: ProviderPart[];
  response?: { modelId?: string };
}

export interface ProviderStream {
  stream: ReadableStream<ProviderPart>;
}

export function reasonOf({ finishReason = "other" }: ProviderFinish): FinishReason {
  if (typeof finishReason === "string") return { unified: finishReason === "unknown" ? "other" : finishReason };
  const { unified, raw } = finishReason;
  return { unified, ...(typeof raw === "string" && { raw }) };
}

export function tokensOf({ usage }: ProviderFinish): Tokens | undefined {
  const { inputTokens, outputTokens, cachedInputTokens } = usage ?? {};
  const input: InputTokens =
    typeof inputTokens === "object" ? { ...inputTokens } : { total: inputTokens, cacheRead: cachedInputTokens };
  const output = typeof outputTokens === "object" ? outputTokens?.total : outputTokens;
  const { total, cacheRead = 0, cacheWrite = 0 } = input;
  if (typeof total !== "number" || typeof output !== "number") return undefined;
  return { inputTokens: total, outputTokens: output, cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite };
}

/** A provider makes up a finish for a body that just stops. The usage stands for the end on a server that gives no reason. */
export function isMadeUp(finish: ProviderFinish): boolean {
  const { unified, raw } = reasonOf(finish);
  return unified === "interrupted" || (unified === "other" && raw === undefined && !tokensOf(finish));
}
