// A tool agent on a model that answers at once. What an engine adds to the plainest loop on the same model is its own time.
import { answerAfter, TURNS } from "./contenders/models/script.js";
import { figure } from "./measure.js";
import { race, type Contender } from "./race.js";
import { goal, table } from "./tables.js";

function contender(name: string, module: string, library: string): Contender {
  return { name, module, model: `contenders/models/${library}-instant.js`, units: 1, expected: answerAfter(TURNS) };
}

export async function toolAgent(): Promise<void> {
  const contenders = [
    contender("by hand, on LangChain", "contenders/agent/by-hand.js", "langchain"),
    contender("graphc on LangChain", "contenders/agent/graphc-langchain.js", "langchain"),
    contender("LangGraph.js", "contenders/agent/langgraph.js", "langchain"),
    contender("the AI SDK's `ToolLoopAgent`", "contenders/agent/ai-sdk.js", "ai"),
    contender("graphc on the AI SDK", "contenders/agent/graphc-ai.js", "ai"),
    contender("Mastra's `Agent`", "peers/mastra/agent.js", "ai"),
  ];
  const times = await race(contenders);
  const [hand = 0, ours = 0, langgraph = 0] = times;
  const goals = ["", "", goal({ what: "own time ÷ graphc's", value: (langgraph - hand) / (ours - hand), atLeast: 20 })];
  await table("agent", [
    ["An agent that calls a tool 10 times", "A run", "Target"],
    ...contenders.map(({ name }, at) => [name, figure(times[at]! / 1000, "ms"), goals[at] ?? ""]),
  ]);
}
