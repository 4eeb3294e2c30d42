// Graphs for the tests of metering. The compiler sees none of their model calls, which all come through the context.
import { memoryCheckpointer } from "graphc";
import type { Reply } from "../support/provider-server.js";
import { IMPORTS } from "./support.js";

export const OPEN = `import "graphc/langchain";
  const S = state({ n: sum() }).context<{ on(run: unknown, where: string): unknown }>();
  const node = S.node(async (_, run) => void (await run.context.on(run, "node")));`;

/** A graph with a node between two routers. */
export const routed = (more = "") => `S.graph({ ${more}
  start: async (_, run) => { await run.context.on(run, "start"); return "a"; },
  nodes: { a: node }, edges: { a: async (_, run) => { await run.context.on(run, "edge"); return END; } } })`;

export const AGAIN: Reply = { calls: [["again", "{}"]] };

export const METERED = {
  routed: `${OPEN} export default ${routed()};`,
  one: `${OPEN} export default S.graph({ start: "a", nodes: { a: node }, edges: { a: END } });`,
  /** Its model may ask for the tool without end. */
  runaway: `${IMPORTS} const again = tool(() => "go on", { name: "again", description: "Again", schema: z.object({}) });
    export default toolAgent({ tools: [again], limit: 100, budget: { calls: 5 } });`,
};

/** Runs a graph on a new thread with `on` in its context. `result` is what `on` has last given. */
export async function usageOf(bare: any, on: (run: any, where: string) => unknown, options: object = {}) {
  const events: any[] = [];
  let result: any;
  const context = { on: async (run: unknown, where: string) => (result = await on(run, where)) };
  const graph = bare.with({ thread: "t", checkpointer: memoryCheckpointer(), context });
  const error: any = await graph.invoke({}, { onUsage: (event: unknown) => events.push(event), ...options }).then(
    () => undefined,
    (thrown: unknown) => thrown,
  );
  return { result, error, events, usage: (await graph.getState()).usage.run };
}
