// The heap that runs hold while they wait, and what they leave behind.
import { built, start } from "./contender.js";
import type * as Heap from "./contenders/heap.js";
import { figure } from "./measure.js";
import { canRun } from "./peers.js";
import { goal, table } from "./tables.js";

const GRAPHC = "contenders/waiting/graphc.js";

async function megabytes(measure: keyof typeof Heap, module: string, runs: number): Promise<number> {
  if (!canRun(module)) return NaN;
  const child = await start<typeof Heap>("contenders/heap.js");
  return child.call(measure, built(module), runs).finally(() => child.stop());
}

export async function memory(): Promise<void> {
  const ours = await megabytes("held", GRAPHC, 10_000);
  const mastra = await megabytes("held", "peers/mastra/waiting.js", 10_000);
  const langgraph = await megabytes("held", "contenders/waiting/langgraph.js", 10_000);
  const growth = Math.round((await megabytes("growth", GRAPHC, 1_000_000)) * 100) / 100;
  await table("memory", [
    ["10,000 runs that wait in a node", "Heap", "Target"],
    ["graphc", figure(ours, "MB"), goal({ what: "MB left by a million runs", value: growth, atMost: 1 })],
    ["Mastra", figure(mastra, "MB")],
    ["LangGraph.js", figure(langgraph, "MB"), goal({ what: "÷ graphc", value: langgraph / ours, atLeast: 10 })],
  ]);
}
