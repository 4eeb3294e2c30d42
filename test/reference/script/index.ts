// What real clients do, on whichever server.
import { Client } from "@langchain/langgraph-sdk";
import type { Hook } from "../../server/langgraph/hooks.js";
import { ofHook } from "./hooks.js";
import { OF_RUNS } from "./runs.js";
import type { Scenario } from "./shared.js";
import { OF_STREAMS } from "./streams.js";
import { OF_THREAD_STREAMS } from "./thread-stream.js";
import { OF_THREADS } from "./threads.js";

const prefixed = (hook: Hook) =>
  Object.entries(ofHook(hook)).map(([name, scenario]) => [`${hook} ${name}`, scenario] as const);

export const SCENARIOS = [
  ...Object.entries({ ...OF_THREADS, ...OF_STREAMS, ...OF_RUNS, ...OF_THREAD_STREAMS }),
  ...prefixed("langgraph-sdk"),
  ...prefixed("@langchain/react"),
];

export async function play(scenario: Scenario, apiUrl: string) {
  const notes: Record<string, unknown> = {};
  const client = new Client({ apiUrl, apiKey: null, callerOptions: { maxRetries: 0 } });
  await scenario({ client, apiUrl, note: (name, seen) => (notes[name] = structuredClone(seen)) });
  return notes;
}
