// What the threads of one graph would meet in a later one. A new kind of break is one more entry of `COMPARISONS`.
import type { Analysis } from "../check/analysis.js";
import { finding, type Finding } from "../diagnostics/messages.js";
import { coverOf } from "../diagnostics/wording/changes.js";
import type { Node } from "../graph/graph.js";
import { canPause, sharedFields } from "../graph/queries.js";
import { changeBetween, versionOf, type Break, type Change, type Comparison, type TypeOracle } from "./change.js";
import { compareRules } from "./rules.js";
import { compareConversions, compareFields, compareFieldTypes, compareVersions } from "./state.js";
import { compareParallelism, compareWriters } from "./steps.js";
import { compareReads, setAtOf } from "./unset.js";
import { compareAnswers, compareExits, compareNodes, comparePayloads, compareResults } from "./work.js";
import { comparePendingWrites } from "./writes.js";

const COMPARISONS: readonly Comparison[] = [
  compareVersions,
  compareConversions,
  compareFields,
  compareFieldTypes,
  comparePendingWrites,
  compareCopies,
  compareReads,
  compareNodes,
  compareExits,
  comparePayloads,
  compareAnswers,
  compareResults,
  compareCallees,
  compareParallelism,
  compareWriters,
  compareRules,
];

/** `ref` is what the findings call the earlier build. */
export function compareGraphs(old: Analysis, now: Analysis, oracle: TypeOracle, ref: string): Finding[] {
  const changes = [changeBetween(old, now, oracle, () => false)];
  for (const change of changes) changes.push(...changesInside(change, oracle));
  return changes.flatMap((change) =>
    COMPARISONS.flatMap((compare) => compare(change)).map((one) => findingOf(change, one, ref)),
  );
}

function findingOf(
  { old, now, isRaised, converts, conversion }: Change,
  { span, ...breakage }: Break,
  ref: string,
): Finding {
  const { migration } = now.graph;
  const [from, to] = [versionOf(old.graph), versionOf(now.graph)];
  const cover = coverOf(breakage, isRaised);
  const isStateUnknown = migration?.state !== undefined && (from === null || to === null || (converts && !conversion));
  return finding("breaks-threads", span, {
    breakage,
    ref,
    version: isRaised ? to! : (from ?? 0) + 1,
    isRaised,
    hadState: old.graph.migration?.state !== undefined,
    isInDoubt:
      cover === "nodes"
        ? migration?.nodes === null
        : (cover === "state" || breakage.kind === "skipped") && isStateUnknown,
  });
}

/** The subgraph of each node, and each graph that it calls. A saved call is found by the name of its graph. */
function changesInside(change: Change, oracle: TypeOracle): Change[] {
  const isSetAt = setAtOf(change);
  return change.nodes.flatMap(({ old, now }) => {
    if (!now) return [];
    const [before, after] = [change.old.children.get(old.name)!, change.now.children.get(now.name)!];
    if (old.child && now.child) {
      const { child } = now;
      const goesIn = new Set(sharedFields(change.now.graph, child).goingIn.map(({ name }) => name));
      const wentIn = new Set(sharedFields(change.old.graph, old.child).goingIn.map(({ name }) => name));
      const isNew = (field: string): boolean =>
        !child.hasInputSchema && !old.child!.fields.some(({ name }) => name === field);
      const isGiven = (field: string): boolean =>
        goesIn.has(field) && (wentIn.has(field) || isNew(field)) && isSetAt(field, change.old.flow.index(old.name));
      return changeBetween(before[0]!, after[0]!, oracle, isGiven);
    }
    return old.callees.flatMap(({ graph, inputs }, at) => {
      const heir = now.child ? undefined : after.find((one) => one.graph.name === graph.name);
      const isGiven = (field: string): boolean =>
        inputs?.every((writes) => writes.some((write) => write.field === field && write.sure)) === true;
      return heir ? changeBetween(before[at]!, heir, oracle, isGiven) : [];
    });
  });
}

/** A subgraph that has begun has its own copy of each shared field, which only its own `migrate` converts. */
function compareCopies({ nodes, now: { graph }, conversion, isKept }: Change): Break[] {
  return nodes.flatMap(({ old, now }) => {
    if (!old.child || !now?.child) return [];
    const [from, to] = [versionOf(old.child), versionOf(now.child)];
    const { goingIn, comingOut } = sharedFields(graph, now.child);
    const copy = [...goingIn, ...comingOut].find(({ name }) => {
      const given = conversion?.gives.get(name);
      const isConverted = given && (given.isMade || given.moved.some((source) => source !== name));
      return isConverted && isKept(name) && old.child!.fields.some((field) => field.name === name);
    });
    if (!copy || from === null || to === null || from < to) return [];
    return { kind: "copy", field: copy.name, node: now.name, version: from + 1, span: now.span } as const;
  });
}

function compareCallees({ nodes }: Change): Break[] {
  const lacking = (node: Node, other: Node): Node["callees"] =>
    node.callees.filter(({ graph, inputs }) => inputs && !other.callees.some((one) => one.graph.name === graph.name));
  return nodes.flatMap(({ old, now }) => {
    const [gone, added] = now ? [lacking(old, now).find(({ graph }) => canPause(graph)), lacking(now, old)[0]] : [];
    return gone && added
      ? ({ kind: "callee", old: gone.graph.name, now: added.graph.name, span: added.span } as const)
      : [];
  });
}
