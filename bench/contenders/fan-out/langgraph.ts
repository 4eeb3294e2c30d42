import { setMaxListeners } from "node:events";
import { Annotation, Send, START, StateGraph } from "@langchain/langgraph";

// LangGraph.js adds a listener to one signal for each task, and Node would warn of each.
setMaxListeners(0);

const graph = new StateGraph(
  Annotation.Root({
    items: Annotation<number[]>(),
    doubled: Annotation<number[]>({ reducer: (a, b) => a.concat(b), default: () => [] }),
  }),
)
  .addNode("double", async (item: unknown) => ({ doubled: [(item as number) * 2] }))
  .addConditionalEdges(START, (s) => s.items.map((item) => new Send("double", item)))
  .compile();

export default (items: number[]) => async () => (await graph.invoke({ items })).doubled;
