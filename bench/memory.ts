// The heap that runs hold while they wait, and what they leave behind.
import { deepStrictEqual } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { Annotation, START, StateGraph } from "@langchain/langgraph";
import waiting from "./generated/waiting.js";
import { show, type Target } from "./measure.js";

const RUNS = 10_000;
const RESULT = { log: ["first", "second"] };

let wait: () => Promise<void>;

const langgraph = new StateGraph(
  Annotation.Root({ log: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] }) }),
)
  .addNode("first", async () => ({ log: ["first"] }))
  .addNode("second", async () => (await wait(), { log: ["second"] }))
  .addEdge(START, "first")
  .addEdge("first", "second")
  .compile();
const ours = waiting.with({ context: { wait: () => wait() } });

async function heap(): Promise<number> {
  for (let round = 0; round < 3; round++) await sleep(10).then(() => globalThis.gc!());
  return process.memoryUsage().heapUsed / 1e6;
}

async function inFlight(name: string, run: () => Promise<unknown>): Promise<number> {
  let [arrived, open] = [0, (): void => {}];
  const gate = new Promise<void>((resolve) => (open = resolve));
  wait = () => (arrived++, gate);
  const before = await heap();
  const runs = Array.from({ length: RUNS }, run);
  while (arrived < RUNS) await sleep(10);
  const held = (await heap()) - before;
  open();
  for (const result of await Promise.all(runs)) deepStrictEqual(result, RESULT, `${name} got the wrong result`);
  return show(name, held, "MB");
}

/** All the runs share one signal, as those of a server do. */
async function growth(): Promise<number> {
  wait = async () => {};
  const { signal } = new AbortController();
  const repeat = async (times: number): Promise<number> => {
    for (let run = 0; run < times; run++) deepStrictEqual((await ours.invoke({}, { signal })).log.length, 2);
    return heap();
  };
  const before = await repeat(RUNS);
  return (await repeat(1_000_000)) - before;
}

export async function memory(): Promise<Target[]> {
  console.log("\nThe heap of 10,000 runs that wait in their second node");
  const own = await inFlight("graphc", () => ours.invoke({}));
  const peer = await inFlight("LangGraph.js", () => langgraph.invoke({}));
  return [
    { what: "LangGraph.js ÷ graphc", value: peer / own, atLeast: 10 },
    { what: "graphc's growth over a million runs, MB", value: Math.max(0, await growth()), atMost: 1 },
  ];
}
