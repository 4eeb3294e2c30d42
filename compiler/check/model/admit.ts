// The machine's rules for limits and joins, applied to every case at once. It mirrors runtime/engine/features/admit.ts.
import type { Flow } from "./flow.js";

/** Maps are by node, and in its order. */
export interface Pending {
  /** How many tasks of each node run in this step. */
  tasks: Map<number, number>;
  waiting: Map<number, number>;
  /** The visits that count against each limit. */
  counts: Map<number, number>;
}

interface Trigger {
  node: number;
  tasks: number;
  /** The spent nodes whose `else` led here. */
  chain: number[];
}

/** Each step that can follow from some triggers. A limit with no `else` fails the call, and gives none. */
export function admissions(
  flow: Flow,
  loose: ReadonlyMap<number, { after: number }>,
  before: Pending,
  triggers: ReadonlyMap<number, number>,
  spent: Set<number>,
  spend: (work: number) => void,
): Pending[] {
  const results: Pending[] = [];
  const add = (to: Map<number, number>, { node, tasks }: Trigger): Map<number, number> =>
    to.set(node, flow.nodes[node]!.kind === "each" ? (to.get(node) ?? 0) + tasks : 1);

  /** Works through `queue`, changing `now` as it goes, and forks where a limit may or may not be spent. */
  const settle = (now: Pending, queue: Trigger[], chains: Map<number, number[]>): void => {
    for (;;) {
      spend(0);
      let trigger = queue.pop();
      if (trigger && flow.nodes[trigger.node]!.join) {
        if (!now.waiting.has(trigger.node)) chains.set(trigger.node, trigger.chain);
        add(now.waiting, trigger);
        continue;
      }
      if (!trigger) {
        const node = nextJoin(flow, now);
        if (node === undefined) return void results.push(counted(flow, loose, now));
        trigger = { node, tasks: now.waiting.get(node)!, chain: chains.get(node) ?? [] };
        now.waiting.delete(node);
      }

      const { node, chain } = trigger;
      const { limit, kind } = flow.nodes[node]!;
      const count = now.counts.get(node) ?? 0;
      const isSpent = limit !== undefined && count >= limit.max;
      const mayBeSpent =
        limit !== undefined &&
        !now.tasks.has(node) &&
        (kind === "each" || count >= (loose.get(node)?.after ?? Infinity));
      if (!isSpent && mayBeSpent) {
        const copy = {
          tasks: add(new Map(now.tasks), trigger),
          waiting: new Map(now.waiting),
          counts: new Map(now.counts),
        };
        settle(copy, [...queue], new Map(chains));
        if (kind !== "each") now.counts.set(node, limit.max);
      }
      if (!isSpent && !mayBeSpent) add(now.tasks, trigger);
      else {
        spent.add(node);
        if (!limit.else || chain.includes(node)) return;
        const other = flow.index(limit.else.node);
        if (other !== undefined) queue.push({ node: other, tasks: 1, chain: [...chain, node] });
      }
    }
  };

  const queue = [...triggers].map(([node, tasks]) => ({ node, tasks, chain: [] }));
  settle({ tasks: new Map(), waiting: new Map(before.waiting), counts: new Map(before.counts) }, queue, new Map());
  return results;
}

function nextJoin(flow: Flow, { tasks, waiting }: Pending): number | undefined {
  if (waiting.size === 0) return undefined;
  const candidates = flow.joins.filter((join) => waiting.has(join));
  const pending = [...tasks.keys(), ...waiting.keys()];
  return (
    candidates.find((join) => !pending.some((node) => flow.feedersOf(join).has(node))) ??
    (tasks.size === 0 ? candidates[0] : undefined)
  );
}

function counted(
  flow: Flow,
  loose: ReadonlyMap<number, { after: number }>,
  { tasks, waiting, counts }: Pending,
): Pending {
  for (const node of tasks.keys()) {
    const { limit, kind } = flow.nodes[node]!;
    const enough = loose.get(node)?.after;
    // Where a node may be spent at any count past some point, the counts past it need not be told apart.
    const most = enough || (limit?.max === Infinity ? 0 : Infinity);
    if (limit && kind !== "each" && most > 0) counts.set(node, Math.min((counts.get(node) ?? 0) + 1, most));
  }
  for (const node of counts.keys()) {
    const per = flow.nodes[node]!.limit!.per;
    if (per && tasks.has(flow.index(per.node)!)) counts.delete(node);
  }
  const sorted = (map: Map<number, number>): Map<number, number> =>
    map.size > 1 ? new Map([...map].sort(([a], [b]) => a - b)) : map;
  return { tasks: sorted(tasks), waiting: sorted(waiting), counts: sorted(counts) };
}
