// What a model call costs: by the caller's prices, or else by the default ones.
import type { ModelName, Price, Tokens, UsageOptions } from "../dsl/usage.js";
import { defaultPrice, withoutPrefix } from "../prices/index.js";
import { rounded, UNNAMED } from "./ledger.js";

type Prices = UsageOptions["prices"];

export function givenPrice(prices: Prices, { name = UNNAMED }: ModelName): Price | undefined {
  const key = [name, withoutPrefix(name)].find((one) => prices && Object.hasOwn(prices, one));
  return key === undefined ? undefined : prices![key];
}

/** `models` are the names of one model, the most exact first. A price of the caller's for any of them comes first. */
export function costOf(prices: Prices, models: readonly ModelName[], tokens: Tokens): number | null {
  const price = models.map((model) => givenPrice(prices, model)).find((one) => one !== undefined);
  if (!price) {
    const usd = models.reduce<number | null>((found, model) => found ?? defaultPrice(model, tokens), null);
    return usd === null ? null : rounded(usd);
  }
  const { input, output, cacheRead = input, cacheWrite = input } = price;
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = tokens;
  const uncached = inputTokens - cacheReadTokens - cacheWriteTokens;
  return rounded(
    (uncached * input + cacheReadTokens * cacheRead + cacheWriteTokens * cacheWrite + outputTokens * output) / 1e6,
  );
}

/** No less than a call of this many tokens can cost, however they are divided. */
export function mostCostOf(prices: Prices, model: ModelName, count: number): number | null {
  const tokens = { inputTokens: count, outputTokens: count };
  const plain = costOf(prices, [model], tokens);
  return plain === null ? null : Math.max(plain, costOf(prices, [model], { ...tokens, cacheWriteTokens: count }) ?? 0);
}
