// What an error itself says about another attempt.

/** LangChain's clients put their verdict under this key. */
const RETRYABLE = Symbol.for("langchain.errors.retryable");
/** These mark the errors of the AI SDK and of its gateway, which have `isRetryable`. */
const AI_SDK = [Symbol.for("vercel.ai.error"), Symbol.for("vercel.ai.gateway.error")];

interface Advising {
  [RETRYABLE]?: unknown;
  isRetryable?: unknown;
  responseHeaders?: unknown;
  /** What the AI SDK's `RetryError` has in the place of a cause. */
  lastError?: unknown;
  name?: unknown;
  code?: unknown;
  retryAfterMs?: unknown;
  headers?: unknown;
  response?: { headers?: unknown } | null;
  cause?: unknown;
}

interface Advice {
  isRetryable: boolean;
  /** The milliseconds that the server has asked for, or 0. */
  wait: number;
}

/** An error and all that it wraps, outermost first. A subgraph or a node may have wrapped it. */
function causesOf(error: unknown): Advising[] {
  const chain = new Set([error]);
  for (const one of chain as Set<Advising | undefined>) chain.add(one?.cause ?? one?.lastError);
  return [...chain].filter((one): one is Advising => typeof one === "object" && one !== null);
}

/** Whether a budget has refused a model call, which another attempt cannot mend. */
export function isOverBudget(error: unknown): boolean {
  const chain = new Set(causesOf(error));
  for (const one of chain) {
    if (one.name === "GraphError" && one.code === "budget") return true;
    if (one instanceof AggregateError) for (const inner of one.errors.flatMap(causesOf)) chain.add(inner);
  }
  return false;
}

/** Of an error and its causes, the outermost that speaks is heard. */
export function adviceOf(error: unknown): Advice {
  const chain = causesOf(error);
  const marked = chain.find((one) => typeof verdictOf(one) === "boolean");
  // LangChain marks every abort as final. While the run goes on, an abort is the node's own time limit on one request.
  const isFinal = marked && verdictOf(marked) === false && !String(marked.name).endsWith("AbortError");
  return { isRetryable: !isFinal, wait: chain.map(waitOf).find((ms) => ms > 0) ?? 0 };
}

function verdictOf(error: Advising): unknown {
  return AI_SDK.some((mark) => mark in error) ? error.isRetryable : error[RETRYABLE];
}

/** LangChain reads the header only on a 429, and a 503 has it too. Gives NaN when there is nothing to read. */
function waitOf({ retryAfterMs, responseHeaders, headers = responseHeaders, response }: Advising): number {
  if (typeof retryAfterMs === "number") return retryAfterMs;
  const all = (headers ?? response?.headers ?? {}) as Partial<Headers> & Record<string, unknown>;
  if (Number(all["retry-after-ms"]) > 0) return Number(all["retry-after-ms"]);
  const value = typeof all.get === "function" ? all.get("retry-after") : (all["retry-after"] ?? all["Retry-After"]);
  if (typeof value !== "string" && typeof value !== "number") return NaN;
  return Number.isNaN(Number(value)) ? Date.parse(String(value)) - Date.now() : Number(value) * 1000;
}
