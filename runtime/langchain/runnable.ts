import { RunnableLambda, type Runnable, type RunnableConfig } from "@langchain/core/runnables";
import type { Resume } from "../dsl/commands.js";
import type { Graph, GraphTypes, Options } from "../graph.js";

/**
 * A generated graph as a step of a chain, with that chain's signal and callbacks. Preset its options with `with`, or
 * give `context` and `thread` in the config's `configurable`.
 */
export function toRunnable<T extends GraphTypes>(
  graph: Graph<T, true> | Graph<T, false>,
): Runnable<T["input"] | Resume<T["answer"]> | null, T["result"]> {
  const untyped = graph as { invoke(input: unknown, options: Options): Promise<T["result"]> };
  return RunnableLambda.from((input: unknown, { signal, configurable = {} }: RunnableConfig) => {
    const { context, thread } = configurable as Options;
    return untyped.invoke(input, { signal, context, thread });
  }).withConfig({ runName: graph.name });
}
