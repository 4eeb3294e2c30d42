// expect: unknown-field
import { RunnableLambda } from "@langchain/core/runnables";
import { END } from "graphc";
import { S } from "./shared.js";

export default S.graph({
  start: "a",
  nodes: { a: RunnableLambda.from((s: { used: number }) => ({ used: 1, usr: s.used })) },
  edges: { a: END },
});
