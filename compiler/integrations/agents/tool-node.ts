// What the tool node of runtime/agents/ does, whatever the library.
import type { ts } from "../../typescript/index.js";
import {
  ABSENT,
  ALWAYS,
  ANY_COUNT,
  awaited,
  callsOfSchema,
  callValue,
  detached,
  expand,
  followLater,
  getMember,
  isLeftOut,
  leastOf,
  native,
  NEVER,
  objectOf,
  one,
  typeOf,
  uncounted,
  UNDEFINED,
  type Evaluator,
  type Property,
  type Single,
  type Value,
} from "../../read/evaluate/index.js";
import { noteMessages } from "../../read/spec/histories.js";
import { noteApprovals } from "./approvals.js";
import { otherTools, stateTools, type AgentKind } from "./state-tools.js";

/** Calls an option that may be a function, as its runtime does. */
export function resolved(ev: Evaluator, option: Value, args: Value[], site: ts.Node): Value {
  return ev.each(option, (single) => {
    const isFunction =
      single.kind === "function" ||
      single.kind === "native" ||
      (single.kind === "unknown" && !!typeOf(ev, single)?.getNonNullableType().getCallSignatures().length);
    return isFunction ? awaited(ev, callValue(ev, single, args.map(one), site)) : single;
  });
}

/** What the tools of one node have been seen to return. */
interface Results {
  writes: Map<string, { property: Property; values: Value[] }>;
  targets: Value[];
  /** Some update has keys that are not known. */
  isOpen: boolean;
}

interface ToolNodeOptions {
  tools: Value;
  field: Value;
  approve: Value;
  /** Where a tool with `returnDirect` leads. */
  direct?: Value | undefined;
}

export function toolNode(
  ev: Evaluator,
  kind: AgentKind,
  { tools, field, approve, direct }: ToolNodeOptions,
  made: ts.Node,
): Value {
  return native(([s = UNDEFINED, run = UNDEFINED], site) => {
    getMember(ev, s, field, made);
    ev.now.findings.push(...noteMessages(ev, kind.library, made));
    const given = resolved(ev, tools, [run], made);
    const list = kind.listOf(ev, given, made);
    const targets = direct && kind.mayReturnDirect(ev, list) ? [direct] : [];
    const results: Results = { writes: new Map(), targets, isOpen: false };
    // The model decides which tools run and how often, so nothing that they do is sure.
    const { effects } = ev.now;
    const { mark } = effects;
    const guarded = noteApprovals(ev, kind.factsOf(ev, given), approve, s, made);
    kind.noteGuarded?.(ev, given, guarded);
    const { functions, definitions } = stateTools(ev, kind, list);
    for (const fn of functions) {
      const args = [ev.ofType(site, () => undefined), s, run].map(one);
      followLater(ev, fn, args, site, (result) => collect(ev, awaited(ev, result), results));
    }
    for (const effect of effects.modelCallsSince(mark)) effect.uncounted = uncounted("tool", made).uncounted;
    for (const definition of definitions) ev.modelCalls.add(callsOfSchema(ev, definition, "tool", made), made);
    for (const tool of otherTools(ev, list)) kind.followTool(ev, tool, made);
    ev.mayThrow();

    const update = ev.object(made);
    for (const [name, { property, values }] of results.writes)
      update.properties.set(name, {
        ...property,
        born: update.born,
        value: ev.anyOf([ABSENT, ...repeated(ev, name, values, property.node)]),
      });
    const isOwn = field.kind === "constant" && !results.writes.has(String(field.value));
    const history = ev.ofType(made, () => undefined, { keepsHistory: isOwn });
    if (field.kind === "constant")
      update.properties.set(String(field.value), objectOf(ev, made, { history }).properties.get("history")!);
    if (results.isOpen || field.kind !== "constant") update.open = ALWAYS;
    const handOffs = results.targets.map((to): Value => ({ kind: "goto", to, update, node: made }));
    return { kind: "promise", value: ev.anyOf([update, ...handOffs]), rejected: NEVER, paused: NEVER };
  });
}

/** Several calls may each add to a field, so a total or a list grows by more than any one write says. */
function repeated(ev: Evaluator, field: string, values: readonly Value[], site: ts.Node): Value[] {
  const combine = ev.now.fields.get(field)?.combine;
  if (combine !== "add" && combine !== "concat") return [...values];
  const singles = values.flatMap((value) => ev.singles(value));
  const writes = singles.filter((single) => !isLeftOut(single) && single.kind !== "overwrite");
  const adds = (single: Single): boolean => single.kind !== "list" || single.items.length > 0;
  if (!writes.some(adds)) return singles;
  const rises = combine === "add" && writes.every((single) => (leastOf(ev, single) ?? -1) >= 0);
  return [...singles, ev.ofType(site, () => undefined, rises ? { range: ANY_COUNT } : {})];
}

/** Each thing that a value is on the current paths, free of those paths. */
function alternatives(ev: Evaluator, value: Value): Single[] {
  return ev.singles(expand(ev, value)).filter((single) => !isLeftOut(single));
}

function collect(ev: Evaluator, returned: Value, results: Results): void {
  for (const result of alternatives(ev, returned)) {
    if (result.kind !== "object") continue;
    const { content, update, goto, ...others } = Object.fromEntries(result.properties);
    if (!content && !update && !goto) continue;
    for (const [key, { node }] of Object.entries(others))
      ev.now.typeErrors.push({ node, error: { kind: "tool-result", key } });
    for (const to of goto ? alternatives(ev, goto.value) : []) results.targets.push(freed(ev, to));
    for (const writes of update ? alternatives(ev, update.value) : []) {
      if (writes.kind !== "object" || writes.open !== NEVER || writes.unstable) results.isOpen = true;
      for (const [name, property] of writes.kind === "object" ? writes.properties : []) {
        const known = results.writes.get(name) ?? { property, values: [] };
        results.writes.set(name, known);
        known.values.push(...ev.singles(property.value).map((single) => freed(ev, single)));
      }
    }
  }
}

/** What a tool's value holds hangs on that tool's paths, which say nothing once the node has several results. */
function freed(ev: Evaluator, value: Single): Value {
  return ev.anyOf(detached(ev, value, 0));
}
