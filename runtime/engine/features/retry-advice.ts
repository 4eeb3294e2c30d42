// What an error itself says about another attempt.

/** LangChain's clients put their verdict under this key. */
const RETRYABLE = Symbol.for("langchain.errors.retryable");

interface Advising {
  [RETRYABLE]?: unknown;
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
  for (const one of chain as Set<Advising | undefined>) chain.add(one?.cause);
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
  const marked = chain.find((one) => typeof one[RETRYABLE] === "boolean");
  // LangChain marks every abort as final. While the run goes on, an abort is the node's own time limit on one request.
  const isFinal = marked?.[RETRYABLE] === false && !String(marked.name).endsWith("AbortError");
  return { isRetryable: !isFinal, wait: chain.map(waitOf).find((ms) => ms > 0) ?? 0 };
}

/** LangChain reads the header only on a 429, and a 503 has it too. Gives NaN when there is nothing to read. */
function waitOf({ retryAfterMs, headers, response }: Advising): number {
  if (typeof retryAfterMs === "number") return retryAfterMs;
  const all = (headers ?? response?.headers ?? {}) as Partial<Headers> & Record<string, unknown>;
  const value = typeof all.get === "function" ? all.get("retry-after") : (all["retry-after"] ?? all["Retry-After"]);
  if (typeof value !== "string" && typeof value !== "number") return NaN;
  return Number.isNaN(Number(value)) ? Date.parse(String(value)) - Date.now() : Number(value) * 1000;
}
