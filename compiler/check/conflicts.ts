// Two tasks of one step must not both write a field that keeps one write.
import { groupBy, memo } from "../graph/collections.js";
import { finding, type Finding } from "../diagnostics/messages.js";
import type { Field, Write } from "../graph/graph.js";
import type { Analysis } from "./analysis.js";
import { mayHold, type Known } from "./model/abstract.js";
import type { Configuration } from "./model/space.js";
import type { Flow } from "./model/flow.js";
import { ENTER, indexOf, place, RUN, stageOf, type Move } from "./model/places.js";
import { isInevitable, type Runs } from "./model/runs.js";

type Pair = readonly [number, number];

export function checkConflicts({ runs }: Analysis): Finding[] {
  return conflictsIn(runs, ({ combine }) => combine === "replace");
}

export function conflictsIn(runs: Runs, keepsOne: (field: Field) => boolean): Finding[] {
  const { flow } = runs;
  const replaced = new Set(flow.graph.fields.filter(keepsOne).map(({ name }) => name));
  const isAlone = (write: Write): boolean => write.overwrites || replaced.has(write.field);
  // To a reducer that keeps the last write, the only empty one is `undefined`, which is no write.
  const isMade = (write: Write): boolean => !(write.empty && replaced.has(write.field));
  const outcomes = memo((node: number): Move[] =>
    flow.moves[place(node, RUN)]!.filter(({ kind }) => kind === "outcome").map((move) => ({
      ...move,
      writes: move.writes.filter(isMade),
    })),
  );
  const allWrites = memo((node: number) => outcomes(node).flatMap(({ writes }) => writes));
  const clashes = (firsts: readonly Write[], seconds: readonly Write[]): Write[] =>
    seconds.filter((b) =>
      firsts.some((a) => a.field === b.field && !a.guessed && !b.guessed && (isAlone(a) || isAlone(b))),
    );
  const byField = groupBy(flow.liveNodes().flatMap(allWrites), ({ field }) => field);
  const contested = new Set([...byField].flatMap(([field, all]) => (all.length > 1 && all.some(isAlone) ? field : [])));
  const hasRival = flow.nodes.map((_, node) => allWrites(node).some(({ field }) => contested.has(field)));
  const mayClash = (a: number, b: number): boolean => clashes(allWrites(a), allWrites(b)).length > 0;
  const candidates = [
    ...(contested.size > 0 ? runs.pairs((a, b) => hasRival[a]! && hasRival[b]! && mayClash(a, b)) : []),
    ...fannedOut(flow).flatMap((node): Pair[] => (mayClash(node, node) ? [[node, node]] : [])),
  ];
  const found = candidates.flatMap(([a, b]) => {
    const space = runs.space();
    const writesWith = (node: number, valueOf: (field: string) => Known): Write[] =>
      outcomes(node)
        .filter(({ when }) => mayHold(when, valueOf))
        .flatMap(({ writes }) => writes);
    const hasBoth = ({ tasks }: Configuration): boolean =>
      a === b ? (tasks.get(a) ?? 0) > 1 : tasks.has(a) && tasks.has(b);
    const writes = space
      ? space.configurations
          .filter(hasBoth)
          .flatMap(({ values }) => clashes(writesWith(a, space.valueIn(values)), writesWith(b, space.valueIn(values))))
      : clashes(allWrites(a), allWrites(b));
    if (writes.length === 0) return [];

    const always = (node: number): Write[] =>
      allWrites(node).filter((write) =>
        outcomes(node).every((move) =>
          move.writes.some((other) => other.field === write.field && other.sure && isAlone(other) === isAlone(write)),
        ),
      );
    const certain = clashes(always(a), always(b));
    const isCounted = (configuration: Configuration): boolean =>
      hasBoth(configuration) && configuration.tasks.get(a)! < Infinity;
    const sure =
      certain.length > 0 && (followsFromFork(flow, [a, b]) || (space !== undefined && isInevitable(space, isCounted)));
    return [{ a, b, sure, writes: sure ? certain : writes }];
  });

  // Three writers of one field are one mistake, and not three.
  const groups = groupBy(
    found.sort((x, y) => Number(y.sure) - Number(x.sure)),
    ({ writes }) => [...new Set(writes.map(({ field }) => field))].sort().join("\0"),
  );
  return [...groups.values()].flatMap((group) => {
    const blamed = new Set<number>();
    return group.flatMap(({ a, b, sure, writes }) => {
      const isNew = !blamed.has(a) && !blamed.has(b);
      blamed.add(a).add(b);
      const [write] = writes;
      const field = flow.graph.fields.find(({ name }) => name === write!.field)!;
      const cause = !replaced.has(field.name) ? "overwrite" : field.kind === "value" ? "value" : "reducer";
      const fields = [...new Set(writes.map((one) => one.field))];
      const nodes: [string, string] = [flow.nodes[a]!.name, flow.nodes[b]!.name];
      return isNew
        ? finding("write-conflict", write!.span, { fields, nodes, sure, cause, path: flow.pathTo(place(b, RUN)) })
        : [];
    });
  });
}

/** The `each` nodes that may have several tasks in a step. */
function fannedOut(flow: Flow): number[] {
  const sends = flow
    .liveMoves()
    .flatMap((move) => move.to.filter(({ send }) => send).map((arrival) => ({ move, arrival })));
  return [...groupBy(sends, ({ arrival }) => indexOf(arrival.place))]
    .filter(
      ([node, all]) =>
        (flow.nodes[node]!.limit?.max ?? 2) > 1 &&
        (all.length > 1 || all[0]!.arrival.count === "many" || flow.nodes[node]!.join),
    )
    .map(([node]) => node);
}

/** Whether a fork that every run takes leads, with no choice on the way, to two tasks in one step. */
function followsFromFork(flow: Flow, [a, b]: Pair): boolean {
  const surely = memo((at: number): number[] => {
    if (stageOf(at) === ENTER) return flow.nodeAt(at)!.join ? [] : [indexOf(at)];
    const ways = flow.moves[at]!.filter(({ kind }) => kind !== "failure").map(({ to }) =>
      to.filter(({ count }) => count === "one").map((arrival) => arrival.place),
    );
    const [first = [], ...others] = ways;
    const timesIn = (way: number[], to: number): number => way.filter((other) => other === to).length;
    const common = first.filter((to, index) =>
      others.every((way) => timesIn(way, to) >= timesIn(first.slice(0, index + 1), to)),
    );
    // Only an empty fan-out leads from one edge to another.
    return common.filter((to) => stageOf(at) === RUN || stageOf(to) === ENTER).flatMap(surely);
  });
  return [...flow.live].some((at) => {
    const visited = new Set<number>();
    for (let tasks = stageOf(at) === ENTER ? [] : surely(at); tasks.length > 1;) {
      if (a === b ? tasks.filter((node) => node === a).length > 1 : tasks.includes(a) && tasks.includes(b))
        return flow.isUnavoidable(at);
      const fresh = [...new Set(tasks)].filter((node) => !visited.has(node));
      for (const node of fresh) visited.add(node);
      tasks = fresh.flatMap((node) => surely(place(node, RUN)));
    }
    return false;
  });
}
