// expect: ok
import { END, state, value } from "graphc";
import { RunnableLambda } from "@langchain/core/runnables";

const S = state({ text: value("") });

const chain = RunnableLambda.from((s: { text: string }) => ({ text: s.text.trim() }));

export default S.graph({
  start: "work",
  nodes: { work: (s) => chain.invoke(s) },
  edges: { work: END },
});
