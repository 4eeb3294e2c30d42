// The default prices of models, from a package that holds them offline. It is a megabyte, so it is loaded on demand.
import { messageOf } from "../dsl/errors.js";
import type { ModelName, Tokens } from "../dsl/usage.js";

/** The part of the package that graphc calls. */
interface PriceTable {
  calcPrice(
    usage: Record<string, number>,
    model: string,
    options: { providerId?: string },
  ): { total_price: number } | null;
  findProvider(options: { providerId: string }): object | undefined;
}

/** In a list, so that no bundler sees a name to follow. */
const PACKAGE = ["@pydantic", "genai-prices"];
const PREFIX = /^([\w.-]+)[/:](.+)$/;
/** These run a model on your own machine. */
const LOCAL = /ollama|llama.?cpp|lm.?studio/i;

let table: PriceTable | undefined;
let loading: Promise<string | undefined> | undefined;

/** Gives the problem, if they cannot be loaded. */
export function loadDefaultPrices(): Promise<string | undefined> {
  const name = PACKAGE.join("/");
  const load = async (): Promise<undefined> => {
    table = (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as PriceTable;
  };
  return (loading ??= load().catch((error: unknown) => `${name} did not load (${messageOf(error).split("\n")[0]})`));
}

/** `gpt-5` for `openai/gpt-5` or `openai:gpt-5`. */
export function withoutPrefix(name: string): string {
  return PREFIX.exec(name)?.[2] ?? name;
}

/** `null` for a model that is not listed, and for any until the prices are loaded. */
export function defaultPrice({ name, provider }: ModelName, tokens: Tokens): number | null {
  if (!table || name === undefined) return null;
  const usage = {
    input_tokens: tokens.inputTokens,
    output_tokens: tokens.outputTokens,
    cache_read_tokens: tokens.cacheReadTokens ?? 0,
    cache_write_tokens: tokens.cacheWriteTokens ?? 0,
  };
  const priced = (model: string, providerId?: string): number | null => {
    try {
      return table!.calcPrice(usage, model, { providerId })?.total_price ?? null;
    } catch {
      // It throws on a model whose price needs a count that is not reported here.
      return null;
    }
  };
  const own = provider === undefined ? null : priced(name, provider);
  // OpenAI's client serves many makers, and so may a class of your own. Another provider does not charge what the maker does.
  const hasOwnPrices =
    provider !== undefined &&
    !provider.includes("openai") &&
    (LOCAL.test(provider) || table.findProvider({ providerId: provider }));
  if (own !== null || hasOwnPrices) return own;
  const [, prefix, rest] = PREFIX.exec(name) ?? [];
  if (rest === undefined) return priced(name);
  return priced(rest, prefix === "models" ? undefined : prefix);
}
