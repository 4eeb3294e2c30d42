// What a thread's model calls have used. These types are part of the stored format: see docs/reference/storage.md.
import type { ModelName, Tokens, Usage } from "../dsl/usage.js";

export type Tally = {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** Of the calls that had a price. */
  usd: number;
  /** A call is saved as unfinished before its request leaves, so one that is cut off needs no further write. */
  unfinished: number;
  /** Calls that ended well and reported no usage. */
  unreported: number;
  /** The tokens that had no price, which a later call may bring. */
  unpriced: Unpriced[];
};

type Unpriced = [model: string, provider: string | null, inputTokens: number, outputTokens: number];

export type Ledger = {
  /** By `THREAD` or `RUN`, alone or followed by which subgraph with a budget of its own. */
  tallies: Record<string, Tally>;
  /** The most that one call has reported. */
  largest: { tokens: number | null; usd: number | null };
};

/** What a call has come to. Without `tokens`, it reported none. */
export interface Charge {
  model: ModelName;
  tokens: Tokens | undefined;
  usd: number | null;
}

export type PriceOf = (model: ModelName, tokens: Tokens) => number | null;

export const THREAD = "thread";
export const RUN = "run";
export const UNNAMED = "unknown";

export function tallyIn(ledger: Ledger | undefined, key: string): Tally {
  const tally = ledger?.tallies[key];
  return tally ?? { calls: 0, inputTokens: 0, outputTokens: 0, usd: 0, unfinished: 0, unreported: 0, unpriced: [] };
}

export function usageIn(ledger: Ledger | undefined, key: string): Usage {
  const { calls, inputTokens, outputTokens, usd, unfinished, unreported, unpriced } = tallyIn(ledger, key);
  const isKnown = unreported + unpriced.length === 0;
  return { calls, inputTokens, outputTokens, usd: isKnown ? usd : null, ...(unfinished > 0 && { unfinished }) };
}

/** The usage of the thread as `newest` has it, and that of the run as `ofRun` has it. */
export function forBranch(newest: Ledger, ofRun: Ledger | undefined): Ledger {
  const part = (ledger: Ledger | undefined, start: string): [string, Tally][] =>
    Object.entries(ledger?.tallies ?? {}).filter(([key]) => key.startsWith(start));
  return { ...newest, tallies: Object.fromEntries([...part(newest, THREAD), ...part(ofRun, RUN)]) };
}

export function forNewRun(ledger: Ledger): Ledger {
  return forBranch(ledger, undefined);
}

/** A copy for the functions below, which change it. They replace its tallies, so a saved ledger stays as it was. */
export function draftOf(ledger: Ledger | undefined): Ledger {
  return { tallies: { ...ledger?.tallies }, largest: ledger?.largest ?? { tokens: null, usd: null } };
}

/** Counts a call that is about to leave, or with -1 takes back one that never did. A repeat is in `calls` already. */
export function countCall(draft: Ledger, keys: readonly string[], count: 1 | -1, isRepeat = false): void {
  for (const key of keys) {
    const tally = tallyIn(draft, key);
    draft.tallies[key] = {
      ...tally,
      calls: tally.calls + (isRepeat ? 0 : count),
      unfinished: tally.unfinished + count,
    };
  }
}

export function chargeCall(draft: Ledger, keys: readonly string[], { model, tokens, usd }: Charge): void {
  const { inputTokens = 0, outputTokens = 0 } = tokens ?? {};
  const total = inputTokens + outputTokens;
  for (const key of keys) {
    const tally = tallyIn(draft, key);
    draft.tallies[key] = {
      calls: tally.calls,
      inputTokens: tally.inputTokens + inputTokens,
      outputTokens: tally.outputTokens + outputTokens,
      usd: rounded(tally.usd + (usd ?? 0)),
      unfinished: Math.max(0, tally.unfinished - 1),
      unreported: tally.unreported + (tokens ? 0 : 1),
      unpriced: usd === null && total > 0 ? withUnpriced(tally.unpriced, model, tokens!) : tally.unpriced,
    };
  }
  if (total === 0) return;
  const { largest } = draft;
  draft.largest = {
    tokens: Math.max(largest.tokens ?? 0, total),
    usd: usd === null ? largest.usd : Math.max(largest.usd ?? 0, usd),
  };
}

function withUnpriced(all: readonly Unpriced[], model: ModelName, { inputTokens, outputTokens }: Tokens): Unpriced[] {
  const [name, provider] = [model.name ?? UNNAMED, model.provider ?? null];
  const old = all.find((one) => one[0] === name && one[1] === provider);
  const sum: Unpriced = [name, provider, inputTokens + (old?.[2] ?? 0), outputTokens + (old?.[3] ?? 0)];
  return old ? all.with(all.indexOf(old), sum) : [...all, sum];
}

/** Puts a price on the tokens that had none, where there is one now. */
export function reprice(draft: Ledger, key: string, priceOf: PriceOf): void {
  for (const one of tallyIn(draft, key).unpriced) {
    const [name, provider, inputTokens, outputTokens] = one;
    const usd = priceOf({ name, provider: provider ?? undefined }, { inputTokens, outputTokens });
    if (usd === null) continue;
    const tally = tallyIn(draft, key);
    const unpriced = tally.unpriced.filter((other) => other !== one);
    draft.tallies[key] = { ...tally, usd: rounded(tally.usd + usd), unpriced };
  }
}

/** Keeps ten times 0.1 from falling short of 1. */
export function rounded(usd: number): number {
  return Math.round(usd * 1e12) / 1e12;
}
