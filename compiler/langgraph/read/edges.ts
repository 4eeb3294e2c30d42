// Reads routers, their path maps, and `ends`.
import {
  emptyBody,
  END,
  type Edge,
  type Node,
  type Route,
  type Span,
  type Target,
  type Transfer,
  type Write,
} from "../../graph/graph.js";
import { literalsOf, spanOf } from "../../typescript/index.js";
import { expand, typeOf } from "../../read/evaluate/by-type.js";
import { NEVER } from "../../read/evaluate/guards.js";
import { isLiteral } from "../../read/evaluate/logic.js";
import { constant, type Single, type Value } from "../../read/evaluate/values.js";
import { readRoutes } from "../../read/spec/routes.js";
import { follow, type Reading } from "./follow.js";
import {
  callsOf,
  writesIn,
  type Argument,
  type LangGraphEdge,
  type LangGraphNode,
  type Name,
  type RouterCall,
} from "./model.js";
import { routeTo } from "./nodes.js";
import { relaysIn } from "./relays.js";
import { functionAround } from "./syntax.js";
import { together } from "./together.js";

/** Where a value has no type, only its name tells a label from a list of them. */
const PLURAL = /[^su]s$|list|queue|plan$/i;

export function fixedEdge(span: Span, route: Route): Edge {
  return { span, kind: "fixed", body: emptyBody(), choices: [{ when: true, route }], table: [], missing: [] };
}

export function readRouter(reading: Reading, { router, paths }: RouterCall, nodes: readonly Node[]): LangGraphEdge {
  const { ev } = reading.reader;
  const span = spanOf(router.syntax);
  const names = nodes.map(({ name }) => name);
  const labels = paths?.map(({ label }) => label) ?? [...names, END];
  let [guessed, mayFork] = [false, false];
  /** A label that is not in the code is one of those that its type, or the writes of its channel, allow. */
  const expandLabel = (single: Single, among: readonly string[]): Value => {
    if (single.kind === "send") return { ...single, to: ev.each(single.to, (to) => expandLabel(to, names)) };
    if (single.kind === "list") {
      const items = single.items.map((item) => ({
        ...item,
        value: ev.options(item.value).some(([, one]) => one.kind === "unknown")
          ? ev.each(item.value, (one) => expandLabel(one, among))
          : item.value,
      }));
      return { ...single, items };
    }
    if (single.kind !== "unknown") return single;
    guessed = true;
    const field = single.field === undefined ? undefined : reading.fields.get(single.field);
    const type = typeOf(ev, single);
    const name = single.field ?? single.key;
    mayFork ||= type
      ? !ev.checker.isTypeAssignableTo(type.getNonNullableType(), ev.checker.getStringType())
      : name === undefined || PLURAL.test(name) || field?.combine === "concat";
    if (type && ev.checker.isArrayLikeType(type))
      return ev.each(expand(ev, single), (list) => expandLabel(list, among));
    const known =
      field?.literals ?? literalsOf(ev.checker, type) ?? (field && !paths ? constantsOf(field.name, nodes) : undefined);
    const fitting = (known ?? []).filter((label) => among.includes(String(label)));
    if (fitting.length === 0) return ev.ofType(single.node, () => undefined);
    const apart = ev.guards.split(fitting.length);
    return ev.choose(
      fitting.map((label, at) => [
        field ? ev.guards.and(apart[at]!, isLiteral(ev, single, label)) : apart[at]!,
        constant(label, single.node),
      ]),
    );
  };
  const choicesOf = (returned: Value): Pick<Edge, "choices" | "guessed"> => {
    guessed = false;
    if (ev.now.guard === NEVER) return { choices: [], guessed };
    const expanded = ev.each(returned, (single) => expandLabel(single, labels));
    const routes = readRoutes(reading, expanded, router.syntax, { spans: [] });
    return { choices: routes.map(([guard, route]) => ({ when: ev.guards.condition(guard), route })), guessed };
  };
  const { body, result } = follow(reading, router, "state", (returned, { uses }) => {
    const entry = ev.now.guard;
    const { relays, paths: relayed } = relaysIn(reading.library.ev, returned, uses);
    const all = choicesOf(returned);
    ev.now.guard = relayed.reduce((rest, guard) => ev.guards.without(rest, guard), entry);
    const stated = relays.length > 0 ? choicesOf(returned) : undefined;
    ev.now.guard = entry;
    return { all, stated, relays, uses: [...new Set(uses.map(({ field }) => field))] };
  });
  const anywhere = { choices: [{ when: true, route: { targets: [], plural: false, open: span } }], guessed: true };
  const { all, stated, relays, uses } = result;
  const plain: LangGraphEdge = {
    span,
    kind: "router",
    body,
    table: [],
    missing: [],
    mayFork: mayFork || all.choices.length === 0,
    ...(all.choices.length > 0 ? all : anywhere),
  };
  const others = stated && (paths ? throughMap({ ...plain, ...stated }, paths) : stated).choices;
  const edge: LangGraphEdge = { ...plain, uses, relays, ...(others && { stated: others }) };
  const home = spanOf(router.value.kind === "function" ? router.value.node : router.syntax).file;
  if (!paths) return edge;
  const mapped = throughMap(edge, paths);
  const missing = mapped.missing
    .filter(({ label }) => !isMappedElsewhere(reading, router, label))
    .map((one) => (one.span.file === home ? one : { ...one, span }));
  return { ...mapped, missing };
}

/** A router that serves several nodes may have labels that only some of them lead to. */
function isMappedElsewhere({ library }: Reading, { value }: Argument, label: string): boolean {
  const isSame = (other: Value): boolean =>
    other.kind === "function" && value.kind === "function" && other.node === value.node && !functionAround(value.node);
  return library.builders
    .flatMap((builder) => callsOf(builder, "router"))
    .some(({ router, paths }) => isSame(router.value) && paths?.some((row) => row.label === label));
}

/** The values that the nodes write to a channel, if they write nothing but constants. */
function constantsOf(field: string, nodes: readonly LangGraphNode[]): string[] | undefined {
  // What a reducer makes of `null` is not known, but it is no label.
  const transfersOf = ({ written = [] }: LangGraphNode, { span, guessed, transfers }: Write): Transfer[] => {
    const own = written.filter((one) => one.field === field && JSON.stringify(one.span) === JSON.stringify(span));
    const constants = own.flatMap((one) => one.constants ?? undefined);
    if (guessed || own.length === 0 || !constants.every((one) => one !== undefined)) return transfers;
    return constants.flatMap(({ value }): Transfer[] => (value == null ? [] : [{ kind: "set", value }]));
  };
  const transfers = nodes
    .flatMap((node) =>
      writesIn(node)
        .filter((write) => write.field === field)
        .flatMap((write) => transfersOf(node, write)),
    )
    .filter((transfer) => transfer.kind !== "move");
  return transfers.every((transfer) => transfer.kind === "set")
    ? [...new Set(transfers.map(({ value }) => String(value)))]
    : undefined;
}

/** Looks labels up in a path map. A `Send` passes it by. */
function throughMap(edge: Edge, paths: NonNullable<RouterCall["paths"]>): Edge {
  const table = paths.map(({ label, to, syntax }) => ({
    label,
    span: spanOf(syntax),
    route: routeTo(to),
    chosen: false,
  }));
  const missing = new Map<string, Edge["missing"][number]>();
  const lookUp = (target: Target): Target[] => {
    const rows = table.filter(({ label, route }) => (target.send ? route.targets[0]!.node : label) === target.node);
    for (const row of rows) row.chosen = true;
    if (target.send) return [target];
    if (rows.length === 0) missing.set(target.node, { label: target.node, span: target.span });
    return rows.slice(0, 1).map(({ route }) => ({ ...route.targets[0]!, count: target.count }));
  };
  const choices = edge.choices.flatMap(({ when, route }) => {
    const known = { ...route, targets: route.targets.flatMap(lookUp), open: undefined };
    if (!route.open) return [{ when, route: known }];
    return table.map((row) => ((row.chosen = true), { when, route: together(known, row.route) }));
  });
  for (const row of table.filter(({ chosen }) => edge.guessed && !chosen)) {
    row.chosen = true;
    choices.push({ when: true, route: row.route });
  }
  return { ...edge, kind: "table", table, choices, missing: [...missing.values()] };
}

/**
 * Where a node's code does not show its `goto`s, `ends` stands for them. `isNamed` tells whether anything else leads to a
 * node: if nothing does, the author knows of a way that the code does not show.
 */
export function applyEnds(
  node: LangGraphNode,
  ends: readonly Name[],
  isUnknown: boolean,
  isNamed: (node: string) => boolean,
): void {
  if (ends.length === 0) return;
  const outcomes = node.outcomes.flatMap((outcome) =>
    outcome.goto?.open
      ? ends.map((end) => ({ ...outcome, goto: routeTo(end), keepsEdge: false, isFromEnds: true }))
      : outcome,
  );
  const first = outcomes[0] ?? { when: true, writes: [], effects: [], span: node.span };
  const unseen = ends.filter(({ text }) => isUnknown || (text !== END && !isNamed(text)));
  node.outcomes = [
    ...outcomes,
    ...unseen.map((end) => ({ ...first, when: true, goto: routeTo(end), keepsEdge: false, isFromEnds: true })),
  ];
}
