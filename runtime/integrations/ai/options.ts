// The option `ai` of a call.
import type { generateText } from "ai";
import { invalidInput, show } from "../../dsl/errors.js";
import type { Run } from "../../dsl/run.js";
import { Attempt } from "../../engine/attempt.js";
import type { Call, Execution } from "../../engine/execution.js";
import { isUpdate } from "../../engine/task.js";

type Settings = Parameters<typeof generateText>[0];

export interface AiOptions {
  /** These two go with every request of a `toolAgent` or of `inRun`. What a request has of its own comes first. */
  headers?: Record<string, string | undefined> | undefined;
  providerOptions?: Settings["providerOptions"] | undefined;
  /** These two are for the requests of a `toolAgent`, and mean what they do to `generateText`. */
  maxRetries?: number | undefined;
  telemetry?: Settings["experimental_telemetry"] | undefined;
}

const calls = new WeakMap<Call, AiOptions>();

export async function aroundCall({ call }: Execution, settings: unknown, work: () => Promise<void>): Promise<void> {
  if (settings !== undefined) calls.set(call, checked(settings));
  await work();
}

export function optionsOf(run: Run): AiOptions {
  return (run instanceof Attempt && calls.get(run.execution.call)) || {};
}

function checked(settings: unknown): AiOptions {
  const help = "it takes headers, providerOptions, maxRetries and telemetry";
  if (!isUpdate(settings)) throw invalidInput(`The option ai is ${show(settings)}; ${help}`);
  for (const [key, value] of Object.entries(settings)) {
    if (!["headers", "providerOptions", "maxRetries", "telemetry"].includes(key))
      throw invalidInput(`The option ai has ${show(key)}; ${help}`);
    const isCount = key === "maxRetries";
    if (value !== undefined && !(isCount ? Number.isInteger(value) && (value as number) >= 0 : isUpdate(value)))
      throw invalidInput(`The option ai.${key} must be ${isCount ? "a whole number from 0" : "a plain object"}`);
  }
  return settings;
}
