import { buildGraphs } from "../support/project.js";

export const { graphs, folder } = await buildGraphs({
  /** Takes one step for each of `left`. What a step writes besides is up to `on`. */
  steps: `const S = state({ left: value(1), log: append<unknown>(), held: value<unknown>(null) })
      .context<{ on?: (left: number, signal: AbortSignal) => Promise<{ log?: unknown[]; held?: unknown }> }>();
    export default S.graph({ input: ["left", "log", "held"], start: "step", edges: { step: (s) => (s.left > 0 ? "step" : END) }, nodes: {
      step: { limit: 100_000, run: async (s, { context, signal }) =>
        ({ ...(context?.on ? await context.on(s.left, signal) : { log: [s.left] }), left: s.left - 1 }) } } });`,
  asks: `export default state({ log: append<unknown>() }).graph({ start: ["ask", "other"], edges: { ask: END, other: END },
    nodes: { ask: (_, run) => ({ log: [run.interrupt<string>("private question")] }), other: () => ({ log: ["other"] }) } });`,
});

export const countdown = (from: number, to = 1) => Array.from({ length: from - to + 1 }, (_, at) => from - at);

export async function historyOf(graph: any, options?: object) {
  const all = [];
  for await (const snapshot of graph.getStateHistory(options)) all.push(snapshot);
  return all;
}
