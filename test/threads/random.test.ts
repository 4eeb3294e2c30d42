// GRAPHC_RUNS is the number of graphs, and GRAPHC_SEED picks other ones.
import { setImmediate as turn } from "node:timers/promises";
import fc from "fast-check";
import { resumeEach } from "graphc";
import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { mix, randomGraph, specOf } from "../support/random-graphs.js";
import { onThreads } from "./support.js";

const SEED = Number(process.env.GRAPHC_SEED ?? 1);
const all = fc.sample(randomGraph, { seed: SEED, numRuns: Number(process.env.GRAPHC_RUNS ?? 8), unbiased: true });
const withRun = (spec: string) => spec.replaceAll(", run.step);", ", run);").replace("step: number", "run: unknown");
const { graphs } = await buildGraphs(Object.fromEntries(all.map((graph, n) => [`g${n}`, withRun(specOf(graph))])));

onThreads((open) => {
  test.each([...all.keys()])("graph %i ends as if undisturbed, and no task finishes twice", async (n) => {
    const { input, concurrency, nodes } = all[n]!;
    let seed = SEED * 1000 + n;
    const roll = (sides: number) => (seed = (seed * 48271) % 2147483647) % sides;
    const keyOf = (run: any) => `${run.step} ${run.node} ${run.visit}`;
    const expected: string[] = [];
    const state = await graphs[`g${n}`].invoke(input, {
      context: { mix, visit: (_: string, run: any) => void expected.push(keyOf(run)) },
    });

    const { graph } = open(graphs[`g${n}`]);
    const paid: string[] = [];
    const updates: string[] = [];
    const asks = new Map<string, boolean>();
    let given: unknown = input;
    for (let calls = 0; ; calls++) {
      const controller = new AbortController();
      const visit = async (_: string, run: any) => {
        const key = keyOf(run);
        await run.once("pay", () => paid.push(key));
        if (!asks.has(key)) asks.set(key, roll(4) === 0);
        if (asks.get(key) && run.interrupt(key) !== key) throw new Error("another task's answer");
        for (let turns = roll(3); turns > 0; turns--) await turn();
        const fate = calls < 20 ? roll(8) : 2;
        if (fate === 0) throw new Error("disturbed");
        if (fate === 1) controller.abort();
      };
      const pauseBefore = roll(4) === 0 ? [nodes[roll(nodes.length)]!.name] : [];
      try {
        for await (const event of graph.stream(given, {
          context: { mix, visit },
          concurrency,
          pauseBefore,
          signal: controller.signal,
        }))
          if (event.type === "update") updates.push(`${event.step} ${event.node}`);
      } catch (error: any) {
        if (error.code !== "aborted" && error.cause?.message !== "disturbed") throw error;
      }
      const { status, interrupts, values } = await graph.getState();
      if (status === "done") {
        expect(values).toEqual(state);
        break;
      }
      const answered = interrupts.filter(() => roll(3) > 0);
      given =
        answered.length > 0 ? resumeEach(Object.fromEntries(answered.map(({ id, value }: any) => [id, value]))) : null;
    }
    expect(paid.toSorted()).toEqual(expected.toSorted());
    expect(updates.toSorted()).toEqual(expected.map((key) => key.replace(/ \d+$/, "")).toSorted());
  });
});
