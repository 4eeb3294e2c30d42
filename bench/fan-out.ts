// A task of each engine, when all are started at once and their results are gathered in order.
import { figure } from "./measure.js";
import { race, type Contender } from "./race.js";
import { goal, table } from "./tables.js";

function contender(name: string, module: string, units = 1000): Contender {
  const items = Array.from({ length: units }, (_, index) => index + 1);
  return { name, module, units, input: items, expected: items.map((item) => item * 2) };
}

export async function fanOuts(): Promise<void> {
  const contenders = [
    contender("by hand, with `Promise.all`", "contenders/fan-out/by-hand.js"),
    contender("graphc", "contenders/fan-out/graphc.js"),
    contender("graphc, with 100,000 tasks", "contenders/fan-out/graphc.js", 100_000),
    contender("Mastra", "peers/mastra/fan-out.js"),
    contender("LangGraph.js", "contenders/fan-out/langgraph.js"),
  ];
  const times = await race(contenders);
  const [, small = 0, large = 0, , langgraph = 0] = times;
  const goals = [
    "",
    "",
    goal({ what: "÷ with 1,000", value: large / small, atMost: 2 }),
    "",
    goal({ what: "÷ graphc", value: langgraph / small, atLeast: 100 }),
  ];
  await table("fan-out", [
    ["A fan-out of 1,000 async tasks", "A task", "Target"],
    ...contenders.map(({ name }, at) => [name, figure(times[at]!, "µs"), goals[at]!]),
  ]);
}
