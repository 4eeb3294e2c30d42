import { setMaxListeners } from "node:events";
import { Annotation, Send, START, StateGraph } from "@langchain/langgraph";
import fanOut from "./generated/fan-out.js";
import { race, type Contender, type Target } from "./measure.js";

// LangGraph.js adds a listener to one signal for each task, and Node would warn of each.
setMaxListeners(0);

const langgraph = new StateGraph(
  Annotation.Root({
    items: Annotation<number[]>(),
    doubled: Annotation<number[]>({ reducer: (a, b) => a.concat(b), default: () => [] }),
  }),
)
  .addNode("double", async (item: unknown) => ({ doubled: [(item as number) * 2] }))
  .addConditionalEdges(START, (s) => s.items.map((item) => new Send("double", item)))
  .compile();

function contender(
  name: string,
  graph: { invoke: (input: { items: number[] }) => Promise<{ doubled: number[] }> },
  units: number,
): Contender {
  const items = Array.from({ length: units }, (_, index) => index + 1);
  return {
    name,
    units,
    run: async () => (await graph.invoke({ items })).doubled,
    expected: items.map((item) => item * 2),
  };
}

export async function fanOuts(): Promise<Target[]> {
  const [small = 0, large = 0, peer = 0] = await race("A fan-out of async tasks", "send", [
    contender("graphc, 1,000 sends", fanOut, 1000),
    contender("graphc, 100,000 sends", fanOut, 100_000),
    contender("LangGraph.js, 1,000 sends", langgraph, 1000),
  ]);
  return [
    { what: "LangGraph.js ÷ graphc, at 1,000", value: peer / small, atLeast: 100 },
    { what: "graphc at 100,000 ÷ at 1,000", value: large / small, atMost: 2 },
  ];
}
