// The checks of a budget and of prices. A misspelt key would be a ceiling that does not hold, so none is let by.
import { invalidInput, show } from "../dsl/errors.js";
import type { UsageOptions } from "../dsl/usage.js";
import type { Machine, Values } from "../engine/machine.js";
import { isUpdate } from "../engine/task.js";

export function isAmount(value: unknown): value is number {
  return Number.isFinite(value) && (value as number) >= 0;
}

function checkKeys(value: unknown, what: string, keys: readonly string[]): asserts value is Values {
  if (!isUpdate(value)) throw invalidInput(`${what} must be a plain object, and is ${show(value)}`);
  const other = Object.keys(value).find((key) => !keys.includes(key));
  if (other !== undefined) throw invalidInput(`${what} has ${show(other)}, but takes ${keys.join(", ")}`);
}

export function checkBudget(budget: unknown, what: string): void {
  checkKeys(budget, what, ["calls", "tokens", "usd", "per", "tokensPerCall"]);
  const { calls = 0, tokens = 0, usd = 0, per = "run", tokensPerCall = 1 } = budget;
  const refuse = (key: string, expected: string): never => {
    throw invalidInput(`${what} has ${key}: ${show(budget[key])}, which must be ${expected}`);
  };
  if (calls !== Infinity && !(isAmount(calls) && Number.isInteger(calls))) refuse("calls", "a whole number from 0");
  if (tokens !== Infinity && !isAmount(tokens)) refuse("tokens", "a number from 0");
  if (usd !== Infinity && !isAmount(usd)) refuse("usd", "a number from 0");
  if (per !== "run" && per !== "thread") refuse("per", '"run" or "thread"');
  if (!isAmount(tokensPerCall) || tokensPerCall < 1) refuse("tokensPerCall", "a number from 1");
}

function checkPrices(prices: unknown): void {
  if (!isUpdate(prices))
    throw invalidInput("prices must be a plain object, such as { model: { input: 3, output: 15 } }");
  for (const [model, price] of Object.entries(prices)) {
    const what = `The price of ${show(model)}`;
    checkKeys(price, what, ["input", "output", "cacheRead", "cacheWrite"]);
    const { input, output, cacheRead = 0, cacheWrite = 0 } = price;
    for (const [key, usd] of Object.entries({ input, output, cacheRead, cacheWrite }))
      if (!isAmount(usd)) throw invalidInput(`${what} has ${key}: ${show(usd)}, which must be a number from 0`);
  }
}

export function checkUsageOptions(machine: Machine, { budget, prices, onUsage }: UsageOptions): void {
  checkOwnBudgets(machine);
  if (budget !== undefined) checkBudget(budget, "The option budget");
  if (prices !== undefined) checkPrices(prices);
  if (onUsage !== undefined && typeof onUsage !== "function") throw invalidInput("onUsage must be a function");
}

/** The graph of a `run.call` is known only once it is called. */
function checkOwnBudgets({ budget, name, subgraphs = {} }: Machine): void {
  if (budget !== undefined) checkBudget(budget, `The budget of ${show(name)}`);
  Object.values(subgraphs).forEach(checkOwnBudgets);
}
