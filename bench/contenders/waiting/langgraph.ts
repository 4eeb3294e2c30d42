import { Annotation, START, StateGraph } from "@langchain/langgraph";

export default (wait: () => Promise<void>) => {
  const graph = new StateGraph(
    Annotation.Root({ log: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] }) }),
  )
    .addNode("first", async () => ({ log: ["first"] }))
    .addNode("second", async () => (await wait(), { log: ["second"] }))
    .addEdge(START, "first")
    .addEdge("first", "second")
    .compile();
  return () => graph.invoke({});
};
