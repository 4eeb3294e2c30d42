// A step of each engine, in a loop of async nodes that do nothing.
import { figure } from "./measure.js";
import { race } from "./race.js";
import { STEPS } from "./specs/loop.js";
import { goal, table } from "./tables.js";

const MODULES = {
  "by hand": "contenders/loop/by-hand.js",
  graphc: "contenders/loop/graphc.js",
  XState: "contenders/loop/xstate.js",
  Mastra: "peers/mastra/loop.js",
  "LangGraph.js": "contenders/loop/langgraph.js",
};

export async function sequential(): Promise<void> {
  const work = { input: 0, units: STEPS, expected: { count: STEPS } };
  const times = await race(Object.entries(MODULES).map(([name, module]) => ({ name, module, ...work })));
  const [hand = 0, ours = 0, xstate = 0, , langgraph = 0] = times;
  const goals = [
    "",
    goal({ what: "÷ by hand", value: ours / hand, atMost: 3 }),
    goal({ what: "÷ graphc", value: xstate / ours, atLeast: 50 }),
    "",
    goal({ what: "÷ graphc", value: langgraph / ours, atLeast: 500 }),
  ];
  await table("sequential", [
    ["A loop of 1,000 async nodes", "A step", "Target"],
    ...Object.keys(MODULES).map((name, at) => [name, figure(times[at]!, "µs"), goals[at]!]),
  ]);
}
