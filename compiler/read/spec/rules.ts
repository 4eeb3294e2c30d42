// Reads a graph's `rules`.
import { finding } from "../../diagnostics/messages.js";
import type { Node, Shape } from "../../graph/graph.js";
import { RULE_KEYS, type NodePath, type Predicate, type Rule, type RuleKey } from "../../graph/rules.js";
import { spanOf, ts } from "../../typescript/index.js";
import { ALWAYS, NEVER, truthy } from "../evaluate/index.js";
import { followFunction } from "./body.js";
import type { GraphEnv } from "./graph.js";
import { valueNode, type Part } from "./reader.js";

type Paths = ReadonlyMap<string, NodePath>;

export function readRules(env: GraphEnv, part: Part, nodes: readonly Node[]): { rules: Rule[]; shape: Shape } {
  const { reader } = env;
  const paths = pathsOf(nodes);
  const rules: Rule[] = [];
  const entries = [...reader.entries(part, { key: "rules" })].map(([name, entry]): [string, Shape] => {
    reader.claim(entry.node);
    const isList = entry.value.kind === "list";
    const shapes = (isList ? reader.items(entry, "rule") : [entry]).map((item) =>
      reader.attempt(() => {
        const { rule, shape } = readRule(env, pathTo(env, paths, name, entry.key), item, paths);
        rules.push({ ...rule, span: spanOf(entry.key) });
        return shape;
      }),
    );
    return [name, isList ? { items: shapes } : shapes[0]];
  });
  return { rules, shape: { entries } };
}

/** By name. A node of the graph itself comes first, since its name may have a slash. */
function pathsOf(nodes: readonly Node[]): Paths {
  const paths = new Map(nodes.map(({ name }) => [name, [name]]));
  for (const { name, child } of nodes)
    for (const [inner, path] of child ? pathsOf(child.nodes) : [])
      if (!paths.has(`${name}/${inner}`)) paths.set(`${name}/${inner}`, [name, ...path]);
  return paths;
}

function pathTo({ reader }: GraphEnv, paths: Paths, name: string, at: ts.Node): NodePath {
  return paths.get(name) ?? reader.refuse(finding("unknown-node", spanOf(at), { name, nodes: [...paths.keys()] }));
}

function readRule(env: GraphEnv, node: NodePath, part: Part, paths: Paths): { rule: Omit<Rule, "span">; shape: Shape } {
  const { reader, fields } = env;
  const parts = reader.entries(part, "rule", RULE_KEYS);
  const shapes: [string, Shape][] = [];
  const strings = (key: RuleKey, what: "target" | "field-name"): [string, ts.Node][] => {
    const given = parts.get(key);
    if (!given) return [];
    const isList = given.value.kind === "list" || key === "unchanged";
    const items = isList ? reader.items(given, { key }) : [given];
    const all = items.map((item): [string, ts.Node] => [reader.constant(item, "string", what), valueNode(item)]);
    if (all.length === 0 && key !== "unchanged") reader.invalid(given.key, { kind: "rule-list", key });
    shapes.push([key, isList ? { items: all.map(([name]) => name) } : all[0]![0]]);
    return all;
  };
  const nodesAt = (key: RuleKey): NodePath[] =>
    strings(key, "target").map(([name, at]) => pathTo(env, paths, name, at));
  const predicate = (key: "when" | "unless"): Predicate | undefined => {
    if (parts.has(key)) shapes.push([key, { is: "function" }]);
    return parts.has(key) ? readPredicate(env, parts.get(key)!, part, key) : undefined;
  };

  const after = nodesAt("after");
  const fresh = parts.has("fresh") && reader.constant(parts.get("fresh")!, "boolean", { key: "fresh" });
  if (parts.has("fresh")) shapes.push(["fresh", fresh]);
  const unchanged = strings("unchanged", "field-name").map(([field, at]) =>
    fields.has(field)
      ? field
      : reader.refuse(
          finding("unknown-field", spanOf(at), { field, fields: [...fields.keys()], by: { kind: "unchanged" } }),
        ),
  );
  const rule = {
    node,
    after,
    fresh,
    unchanged,
    notAfter: nodesAt("notAfter"),
    when: predicate("when"),
    unless: predicate("unless"),
    followedBy: nodesAt("followedBy"),
    spans: Object.fromEntries([...parts].map(([key, one]) => [key, spanOf(one.node)])),
  };
  const orphan = after.length === 0 && (fresh ? "fresh" : unchanged.length > 0 && "unchanged");
  if (orphan) reader.invalid(parts.get(orphan)!.key, { kind: "rule-after", key: orphan });
  if (after.length + rule.notAfter.length + rule.followedBy.length === 0 && !rule.when)
    reader.invalid(part.key, { kind: "rule-empty" });
  return { rule, shape: { entries: shapes } };
}

function readPredicate({ reader, fields }: GraphEnv, fn: Part, rule: Part, key: string): Predicate {
  if (!reader.isFunction(fn.value)) reader.notStatic(fn, { key });
  const { ev } = reader;
  const given = { fields, takes: "state", claim: reader.claim(fn.node), self: rule.value } as const;
  return followFunction(reader, fn, given, (_, { guard }, returned): Predicate => {
    const { guards } = ev;
    const isTrue = truthy(ev, returned);
    const holds = guards.and(guard, isTrue);
    // A function that throws is not true.
    const fails = guards.without(ALWAYS, holds);
    return {
      text: textOf(valueNode(fn)),
      holds: guards.condition(holds),
      fails: guards.condition(fails),
      isFollowed: guards.and(guards.project(holds), guards.project(fails)) === NEVER,
    };
  }).result;
}

function textOf(node: ts.Node): string {
  const shown = ts.isArrowFunction(node) && !ts.isBlock(node.body) ? node.body : node;
  return shown.getText().replace(/\s+/g, " ");
}
