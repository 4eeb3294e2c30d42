// What model calls have used, and the ceilings on it.

/** A ceiling for a run, across its pauses and crashes. */
export interface Budget {
  calls?: number | undefined;
  /** Input and output together. */
  tokens?: number | undefined;
  usd?: number | undefined;
  /** With `"thread"`, the ceiling is for the thread's life. */
  per?: "run" | "thread" | undefined;
  /** The most that you expect of one call. It lets calls run side by side under `tokens` or `usd`. */
  tokensPerCall?: number | undefined;
}

/** US dollars for a million tokens. Cached tokens cost as much as other input unless they have a price. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number | undefined;
  cacheWrite?: number | undefined;
}

export interface ModelName {
  name: string | undefined;
  provider?: string | undefined;
}

/** What one call reports. Input includes cached tokens, and output includes reasoning. */
export interface Tokens {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number | undefined;
  cacheWriteTokens?: number | undefined;
}

export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** `null` once a call has had no price, or has reported no usage. */
  usd: number | null;
  /** How many of the calls are under way or were cut off, if any. The other figures lack their share. */
  unfinished?: number;
}

/** Follows each model call. Like every event, it names its node within `path`. */
export interface UsageEvent<Node = string> {
  type: "usage";
  step: number;
  path: string[];
  node: Node;
  model: string;
  inputTokens: number;
  outputTokens: number;
  /** `null` with no price, or no usage to put a price on. */
  usd: number | null;
}

/** The options of a call that are about its cost. */
export interface UsageOptions {
  /** It holds beside the graph's own. */
  budget?: Budget | undefined;
  /** By model. They add to the default prices, and override them. */
  prices?: Readonly<Record<string, Price>> | undefined;
  onUsage?: ((event: UsageEvent) => unknown) | undefined;
}
