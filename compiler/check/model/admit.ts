// The machine's rules for limits and joins, applied to every case at once. It mirrors runtime/engine/features/admit.ts.
import type { Flow } from "./flow.js";

/** Maps are by node, and in its order. */
export interface Pending {
  /** How many tasks of each node run in this step. */
  tasks: Map<number, number>;
  waiting: Map<number, number>;
  /** The visits that count against each limit. */
  counts: Map<number, number>;
  /** The most tasks that count against the limit of each `sized` node. In `counts`, a fan-out is its one sure task. */
  sent: Map<number, number>;
}

/** How closely limits are followed. */
export interface Counting {
  /** The limited nodes that may be spent at any count from `after` on. */
  loose: ReadonlyMap<number, { after: number }>;
  /** The limited `each` nodes whose tasks are counted. Any other may be spent at any time. */
  sized?: ReadonlySet<number>;
}

export interface Admission {
  pending: Pending;
  /** The nodes that have given way to their `else`. */
  replaced: number[];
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
  counting: Counting,
  before: Pending,
  triggers: ReadonlyMap<number, number>,
  spent: Set<number>,
  spend: (work: number) => void,
): Admission[] {
  const { loose, sized } = counting;
  const results: Admission[] = [];
  const add = (to: Map<number, number>, { node, tasks }: Trigger): Map<number, number> =>
    to.set(node, flow.nodes[node]!.kind === "each" ? (to.get(node) ?? 0) + tasks : 1);

  /** Works through `queue`, changing `now` as it goes, and forks where a limit may or may not be spent. */
  const settle = (now: Pending, queue: Trigger[], chains: Map<number, number[]>, replaced: number[]): void => {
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
        if (node === undefined) return void results.push({ pending: counted(flow, counting, now), replaced });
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
        (sized?.has(node)
          ? (now.sent.get(node) ?? 0) + trigger.tasks > limit.max
          : kind === "each" || count >= (loose.get(node)?.after ?? Infinity));
      if (!isSpent && mayBeSpent) {
        const copy = {
          tasks: add(new Map(now.tasks), trigger),
          waiting: new Map(now.waiting),
          counts: new Map(now.counts),
          sent: now.sent,
        };
        settle(copy, [...queue], new Map(chains), [...replaced]);
        if (kind !== "each") now.counts.set(node, limit.max);
      }
      if (!isSpent && !mayBeSpent) add(now.tasks, trigger);
      else {
        spent.add(node);
        replaced.push(node);
        if (!limit.else || chain.includes(node)) return;
        const other = flow.index(limit.else.node);
        if (other !== undefined) queue.push({ node: other, tasks: 1, chain: [...chain, node] });
      }
    }
  };

  const queue = [...triggers].map(([node, tasks]) => ({ node, tasks, chain: [] }));
  const { waiting, counts, sent } = before;
  settle({ tasks: new Map(), waiting: new Map(waiting), counts: new Map(counts), sent }, queue, new Map(), []);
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

function counted(flow: Flow, { loose, sized }: Counting, { tasks, waiting, counts, sent: before }: Pending): Pending {
  const sent = sized?.size ? new Map(before) : before;
  for (const [node, size] of tasks) {
    const { limit, kind } = flow.nodes[node]!;
    const enough = loose.get(node)?.after;
    // Where a node may be spent at any count past some point, the counts past it need not be told apart.
    const most = enough || (limit?.max === Infinity ? 0 : Infinity);
    const isCounted = kind !== "each" || sized?.has(node);
    if (limit && isCounted && most > 0) counts.set(node, Math.min((counts.get(node) ?? 0) + 1, most));
    if (sized?.has(node) && most > 0) sent.set(node, Math.min((sent.get(node) ?? 0) + size, limit!.max));
  }
  for (const node of counts.keys()) {
    const per = flow.nodes[node]!.limit!.per;
    if (!per || !tasks.has(flow.index(per.node)!)) continue;
    counts.delete(node);
    sent.delete(node);
  }
  const sorted = (map: Map<number, number>): Map<number, number> =>
    map.size > 1 ? new Map([...map].sort(([a], [b]) => a - b)) : map;
  return { tasks: sorted(tasks), waiting: sorted(waiting), counts: sorted(counts), sent: sorted(sent) };
}
