import { RunnableLambda, type Runnable, type RunnableConfig } from "@langchain/core/runnables";
import { AsyncLocalStorageProviderSingleton as Storage } from "@langchain/core/singletons";
import type { Resume } from "../../dsl/commands.js";
import type { Graph, GraphTypes, Options } from "../../threads/graph.js";

/**
 * A generated graph as a step of a chain, with that chain's signal and callbacks. Preset its options with `with`, or
 * give `context` and `thread` in the config's `configurable`.
 */
export function toRunnable<T extends GraphTypes>(
  graph: Graph<T, true> | Graph<T, false>,
): Runnable<T["input"] | Resume<T["answer"]> | null, T["result"]> {
  const untyped = graph as { invoke(input: unknown, options: Options): Promise<T["result"]> };
  return RunnableLambda.from((input: unknown, config: RunnableConfig) => {
    // The thread is this graph's alone, so a graph inside it must not inherit it.
    const { thread, ...configurable } = (config.configurable ?? {}) as Options;
    const options = { signal: config.signal, context: configurable.context, thread };
    return Storage.runWithConfig({ ...config, configurable }, () => untyped.invoke(input, options));
  }).withConfig({ runName: graph.name });
}
