// One graph at two times, with what its `migrate` does for a thread of the earlier one. It mirrors runtime/threads/migrate.ts.
import type { Analysis } from "../check/analysis.js";
import type { Breakage } from "../diagnostics/wording/changes.js";
import type { GraphTypes, StateConversion } from "../graph/changes.js";
import type { Field, Graph, Node, Span } from "../graph/graph.js";

export type TypeOracle = (graph: Graph) => GraphTypes;

export interface Side extends Analysis {
  types: GraphTypes;
  field: (name: string) => Field | undefined;
}

export interface Change {
  old: Side;
  now: Side;
  /** The node that takes over the work of an old one. */
  successorOf: (node: string) => Node | undefined;
  /** The old nodes that a run can get to, each with its successor if it has one. */
  nodes: { old: Node; now: Node | undefined }[];
  /** Whether a field has kept its name and its kind. */
  isKept: (field: string) => boolean;
  isRaised: boolean;
  /** Whether `migrate.state` runs on an old thread, and what it does then. That is absent if it cannot be followed. */
  converts: boolean;
  conversion: StateConversion | undefined;
  /** Whether the graph around this one is sure to give it a field: at its start, or late if the field is new. */
  isGiven: (field: string) => boolean;
}

/** What a saved thread would meet. The span is in the graph as it is now. */
export type Break = Breakage & { span: Span };

export type Comparison = (change: Change) => Break[];

export function versionOf({ migration }: Graph): number | null {
  return migration?.version === undefined ? 0 : migration.version;
}

export function changeBetween(
  before: Analysis,
  after: Analysis,
  oracle: TypeOracle,
  isGiven: Change["isGiven"],
): Change {
  const [old, now] = [before, after].map((analysis): Side => {
    const fields = new Map(analysis.graph.fields.map((field) => [field.name, field]));
    return { ...analysis, types: oracle(analysis.graph), field: (name) => fields.get(name) };
  }) as [Side, Side];
  const { migration } = now.graph;
  const names = new Map(migration?.nodes);
  const successorOf = (node: string): Node | undefined =>
    now.flow.nodes[now.flow.index(node) ?? now.flow.index(names.get(node) ?? node) ?? -1];
  const isKept = (field: string): boolean => !!old.field(field) && old.field(field)!.kind === now.field(field)?.kind;
  const [from, to] = [versionOf(old.graph), versionOf(now.graph)];
  const isRaised = from !== null && to !== null && from < to;

  const [hasLost, hasAdded] = [old, now].map(({ graph }) => graph.fields.some(({ name }) => !isKept(name)));
  const isRewritten = migration?.state === null || migration?.state !== old.graph.migration?.state;
  const isDue = migration?.version === undefined ? hasLost! || (hasAdded! && isRewritten) : isRaised;
  const converts = isDue && migration?.state !== undefined;
  return {
    old,
    now,
    successorOf,
    nodes: old.flow.liveNodes().map((at) => ({ old: old.flow.nodes[at]!, now: successorOf(old.flow.nodes[at]!.name) })),
    isKept,
    isRaised,
    converts,
    conversion: converts ? conversionOf(old, now) : undefined,
    isGiven,
  };
}

/** What `migrate.state` would do with an old thread, if it ran. */
export function conversionOf(old: Side, now: Side): StateConversion | undefined {
  const fields = old.graph.fields.map(({ name }) => name);
  return now.types.conversion(fields, versionOf(old.graph) ?? undefined);
}

/** The old fields whose saved value a field comes to hold, as that was. None if it is new, or if `migrate.state` makes it. */
export function sourcesOf({ conversion, isKept }: Change, field: string): string[] {
  const given = conversion?.gives.get(field);
  if (given?.isMade) return [];
  return [...new Set([...(given?.moved ?? []), ...(isKept(field) && (given?.isOptional ?? true) ? [field] : [])])];
}

/** Where to put a finding about something that is gone. */
export function placeOfMigration({ now: { graph } }: Change): Span {
  return graph.migration?.span ?? graph.span;
}
