import { Annotation, END, START, StateGraph } from "@langchain/langgraph";

const graph = new StateGraph(
  Annotation.Root({ count: Annotation<number>({ reducer: (a, b) => a + b, default: () => 0 }) }),
)
  .addNode("step", async () => ({ count: 1 }))
  .addEdge(START, "step")
  .addConditionalEdges("step", (s) => (s.count >= 1000 ? END : "step"))
  .compile();

export default (count: number) => () => graph.invoke({ count }, { recursionLimit: 1001 });
