// Reads edges, and what routers and `goto` can lead to.
import { finding } from "../../diagnostics/messages.js";
import { emptyBody, type Edge, type Route, type Shape, type Target } from "../../graph/graph.js";
import { isGeneric, isType, spanOf, ts, type Type } from "../../typescript/index.js";
import { expand, hullOf, itemsOf, NEVER, typeOf } from "../evaluate/index.js";
import type { Evaluator, Guard, Item, Single, Value } from "../evaluate/index.js";
import { followFunction } from "./body.js";
import type { GraphEnv } from "./graph.js";
import { valueNode, type Claim, type Part } from "./reader.js";

/** A list with more optional items than this is not split into the lists that it can be. */
const MOST_ROUTES = 64;

export function readEdge(env: GraphEnv, from: string, part: Part): { edge: Edge; shape: Shape } {
  const { reader } = env;
  const claim = reader.claim(part.node);
  const edge: Edge = { span: spanOf(part.node), kind: "fixed", body: emptyBody(), choices: [], table: [], missing: [] };
  const follow = (fn: Part, self?: Value): Pick<Edge, "body" | "choices"> => {
    const { body, result } = followFunction(
      reader,
      fn,
      {
        fields: env.fields,
        takes: "state",
        claim,
        self,
        context: env.context,
        visit: env.counted?.has(from) ? { node: from, isOver: true } : undefined,
      },
      (returned, { effects }) =>
        readRoutes(env, returned, valueNode(fn), claim).map(([guard, route]) => ({
          when: reader.ev.guards.condition(guard),
          route,
          effects: effects.countsOf(guard),
        })),
    );
    return { body, choices: result };
  };

  if (part.value.kind === "object") {
    const entries = reader.entries(part, "table", ["route", "to"]);
    const [route, to] = [entries.get("route"), entries.get("to")];
    if (!route || !to || !reader.isFunction(route.value)) return reader.notStatic(part, "edge");
    const rows = [...reader.entries(to, "rows")].map(([label, row]) => ({
      label,
      row,
      ...readFixed(env, row),
    }));
    const table = rows.map(({ label, row, route: leads }) => ({
      label,
      span: spanOf(row.node),
      route: leads,
      chosen: false,
    }));
    return {
      edge: lookUpLabels({ ...edge, kind: "table", table, ...follow(route, part.value) }),
      shape: {
        entries: [
          ["route", { is: "function" }],
          ["to", { entries: rows.map(({ label, shape }) => [label, shape]) }],
        ],
      },
    };
  }
  if (!reader.isFunction(part.value)) {
    const { route, shape } = readFixed(env, part);
    return { edge: { ...edge, choices: [{ when: true, route }] }, shape };
  }
  claim.suspect = () =>
    isTypedAsString(env, part) ? finding("open-route", spanOf(part.key), { node: from, isGoto: false }) : undefined;
  return { edge: { ...edge, kind: "router", ...follow(part) }, shape: { is: "function" } };
}

export function readTarget({ reader }: GraphEnv, part: Part): Target {
  return {
    node: reader.constant(part, "string", "target"),
    span: spanOf(valueNode(part)),
    send: false,
    count: "one",
  };
}

function readFixed(env: GraphEnv, part: Part): { route: Route; shape: Shape } {
  const plural = part.value.kind === "list";
  const targets = (plural ? env.reader.items(part, "targets") : [part]).map((item) => readTarget(env, item));
  return {
    route: { targets, plural, open: undefined },
    shape: plural ? { items: targets.map(({ node }) => node) } : targets[0]!.node,
  };
}

function isTypedAsString({ reader }: GraphEnv, router: Part): boolean {
  const { checker } = reader.ev;
  const result = router.type()?.getCallSignatures()[0]?.getReturnType();
  const settled = result && checker.getAwaitedType(result);
  const members = settled ? checker.membersOf(settled) : [];
  return members.some((member) =>
    isType((checker.isArrayType(member) && member.getNumberIndexType()) || member, "string"),
  );
}

/** Turns the labels that a router returns into the targets of its table. */
function lookUpLabels(edge: Edge): Edge {
  const missing = new Map<string, Edge["missing"][number]>();
  const rowsFor = (label: Target): Edge["table"] => {
    const rows = edge.table.filter((row) => row.label === label.node);
    if (rows.length === 0) missing.set(label.node, { label: label.node, span: label.span });
    return rows;
  };
  const choose = (row: Edge["table"][number], count: Target["count"]): Target[] => {
    row.chosen = true;
    return row.route.targets.map((target) => ({ ...target, count }));
  };
  const choices = edge.choices.flatMap(({ route, ...choice }): Edge["choices"] => {
    if (route.open && !route.plural) {
      return edge.table.map((row) => ({ ...choice, route: { ...row.route, targets: choose(row, "one") } }));
    }
    const rows = route.targets.map((target) => (target.send ? [] : rowsFor(target)));
    const targets = route.targets.flatMap((target, at) =>
      target.send ? target : rows[at]!.flatMap((row) => choose(row, target.count)),
    );
    if (route.open) targets.push(...edge.table.flatMap((row) => choose(row, "maybe")));
    return [
      {
        ...choice,
        route: { targets, plural: route.plural || rows.flat().some((row) => row.route.plural), open: undefined },
      },
    ];
  });
  return {
    ...edge,
    choices,
    missing: [...missing.values()],
    listsLabels: edge.choices.some(({ route }) => route.plural),
  };
}

/** Each route that a value can be, with the paths on which it is. */
export function readRoutes(env: GraphEnv, value: Value, site: ts.Node, claim: Claim): [Guard, Route][] {
  const { ev } = env.reader;
  const { guards } = ev;
  const routes: [Guard, Route][] = [];
  const spell = (given: Value, within: Guard): [Guard, Single][] => {
    const outer = ev.now.guard;
    ev.now.guard = within;
    const options = ev.options(expand(ev, given), within);
    ev.now.guard = outer;
    return options;
  };
  /** What one item of a route can be. */
  const itemRoutes = (item: Value, within: Guard, count: Target["count"]): [Guard, Route][] =>
    spell(item, within).flatMap(([guard, single]): [Guard, Route][] => {
      if (single.kind === "goto") {
        env.reader.report(finding("type-error", spanOf(single.node), { kind: "goto-target" }));
        claim.spans.push(spanOf(single.node));
        env.reader.isBroken = true;
      }
      const send = single.kind === "send";
      return (send ? spell(single.to, guard) : [[guard, single] as const]).flatMap(([when, name]): [Guard, Route][] => {
        if (name.kind === "unknown")
          return [[when, { targets: [], plural: send, open: spanOf(placeOf(name.node, site)) }]];
        // Anything else is no route: TypeScript reports it, and the machine refuses it.
        if (name.kind !== "constant" || name.value == null) return [];
        const target = { node: String(name.value), span: spanOf(placeOf(name.node, site)), send, count };
        if (send) notePayload(env, target.node, single, guard, claim);
        if (send) env.onSend?.(target.node, single, when);
        return [[when, { targets: [target], plural: send, open: undefined }]];
      });
    });

  for (const [guard, single] of spell(value, ev.now.guard)) {
    if (single.kind !== "list") {
      routes.push(...itemRoutes(single, guard, "one"));
      continue;
    }
    let lists: [Guard, Route][] = [[guard, { targets: [], plural: true, open: undefined }]];
    let group: object | undefined;
    const items = itemsOf(ev, single, site);
    for (const item of items) {
      const options = itemRoutes(item.value, guards.and(guard, item.when), item.many ? "many" : "one");
      if (!item.isCounted) group = {};
      for (const target of options.flatMap(([, route]) => route.targets))
        if (target.send && item.many && item.size) Object.assign(target, { most: mostOf(ev, item.size, guard), group });
      const add = (list: Route, more: Route): Route => ({
        ...list,
        targets: [...list.targets, ...more.targets],
        open: list.open ?? more.open,
      });
      if (item.many || lists.length * (options.length + 1) > MOST_ROUTES) {
        const loose = (route: Route): Route => ({
          ...route,
          targets: route.targets.map((one) => ({ ...one, count: item.many ? "many" : "maybe" })),
        });
        const isCertain = (when: Guard, present: Guard): boolean =>
          !item.many && guards.without(when, present) === NEVER;
        lists = lists.map(([when, list]) => [
          when,
          options.reduce(
            (all, [present, route]) =>
              guards.and(when, present) === NEVER ? all : add(all, isCertain(when, present) ? route : loose(route)),
            list,
          ),
        ]);
      } else {
        lists = lists
          .flatMap(([when, list]): [Guard, Route][] => [
            ...options.map(([present, route]): [Guard, Route] => [guards.and(when, present), add(list, route)]),
            [guards.without(when, item.when), list],
          ])
          .filter(([when]) => when !== NEVER);
      }
    }
    const length = lists.some(([, list]) => list.targets.some(({ send }) => send))
      ? lengthOf(ev, items, guard)
      : undefined;
    routes.push(
      ...lists.map(([when, list]): [Guard, Route] => [when, { ...list, length, targets: oncePerGroup(list.targets) }]),
    );
  }
  return routes;
}

/** The variable that a list's length is, if it is made item for item from a list in the state. */
function lengthOf(ev: Evaluator, [item, other]: readonly Item[], within: Guard): Route["length"] {
  if (!item?.many || !item.size || other || ev.guards.without(within, item.when) !== NEVER) return undefined;
  const size = item.size();
  const isExact = size.kind === "linear" && size.scale === 1 && size.offset === 0 && size.path.kind === "length";
  return isExact ? ev.paths.follow(size.path) : undefined;
}

/** The most items that a size allows: a number, or else the length of a list in the state. */
function mostOf(ev: Evaluator, size: () => Value, within: Guard): Target["most"] {
  const outer = ev.now.guard;
  ev.now.guard = within;
  const value = size();
  const most = hullOf(ev, value)?.most ?? Infinity;
  ev.now.guard = outer;
  if (most < Infinity) return Math.floor(most);
  const isWithin =
    value.kind === "linear"
      ? value.scale === 1 && value.offset <= 0
      : value.kind === "unknown" && value.grows && value.grows.most <= 0;
  const path = value.kind === "linear" ? value.path : value.kind === "unknown" ? value.grows?.path : undefined;
  return isWithin && path?.kind === "length" ? ev.paths.follow(path) : undefined;
}

/** The items that share a size send no more than that to one node, however many ways there are for them to do so. */
function oncePerGroup(targets: readonly (Target & { group?: object })[]): Target[] {
  const isRepeat = ({ node, group, most }: (typeof targets)[number], at: number): boolean =>
    most !== undefined && targets.findIndex((other) => other.group === group && other.node === node) < at;
  return targets.filter((target, at) => !isRepeat(target, at)).map(({ group: _, ...target }) => target);
}

/** A constant of a package has no place in the user's code. */
function placeOf(node: ts.Node | undefined, site: ts.Node): ts.Node {
  return node && !node.getSourceFile().isDeclarationFile ? node : site;
}

function notePayload(
  { reader, payloads, sent }: GraphEnv,
  node: string,
  send: Single & { kind: "send" },
  guard: Guard,
  claim: Claim,
): void {
  const { checker } = reader.ev;
  const constants = reader.ev
    .options(send.payload, guard)
    .map(([, single]) => (single.kind === "constant" && !single.soft ? single : undefined));
  const types = constants.every((one) => one !== undefined)
    ? constants.map(({ value }) => checker.typeOfLiteral(value))
    : [payloadTypeOf(reader.ev, send)];
  const site = (ts.isCallExpression(send.node) && send.node.arguments[1]) || send.node;
  claim.spans.push(spanOf(send.node));
  sent.set(node, new Map(sent.get(node)).set(site, send.payload));
  for (const type of types) if (type && !isGeneric(checker, type)) payloads.push({ node, type, site });
}

/** Inside a generic helper, only the value knows what type it has. */
function payloadTypeOf(ev: Evaluator, { type, payload }: Single & { kind: "send" }): Type | undefined {
  const written = type();
  return written && isGeneric(ev.checker, written) && payload.kind === "unknown" ? typeOf(ev, payload) : written;
}
