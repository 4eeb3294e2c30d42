// One graph as a state machine, with no part that the graph does not need.
import { effectsOf, hasPause } from "../graph/effects.js";
import type { Node } from "../graph/graph.js";
import { canPause, hasAssumptions, needsAbilities, requiredInput } from "../graph/queries.js";
import { hasUnmetered } from "../graph/metering.js";
import { rulesIn } from "../graph/rules.js";
import { acceptsMember } from "./accepts.js";
import { stepText } from "./cases.js";
import { changeMembers } from "./changes.js";
import { inert, reasons } from "./comments.js";
import { limitedIn, type Declarations, type Module } from "./declarations.js";
import { fieldMembers, usesSpecFields } from "./fields.js";
import { list, literal, member, namesOf, object, shapeText } from "./text.js";

function boundsValue({ proof: { bounds } }: Declarations): string {
  const visits = object(Object.entries(bounds.visits).map(([node, count]) => [node, String(count)]));
  return `{ steps: ${bounds.steps}, visits: ${visits} }`;
}

export function boundsText(root: Declarations): string {
  const lines = ["The worst case of one call, which the machine enforces.", ...reasons(root.proof)];
  const comment = lines.length > 1 ? `/**\n${lines.map((line) => ` * ${line}\n`).join("")} */` : `/** ${lines[0]} */`;
  return `${comment}\nexport const bounds = ${boundsValue(root)} as const;`;
}

export function costText({ proof: { cost } }: Declarations): string {
  const byNode = object(Object.entries(cost.byNode).map(([node, count]) => [node, String(count)]));
  const unknown = cost.calls === null ? " `graphc explain` says why it is not known." : "";
  return `/** The most model calls of one call.${unknown} */\nexport const cost = { calls: ${cost.calls}, byNode: ${byNode} } as const;`;
}

export function machineText(own: Declarations, module: Module): string {
  const { names, integration } = module;
  const { graph } = own.proof;
  const { nodes, fields } = graph;
  const isRoot = own.path.length === 0;
  const adapter = integration && names.import(integration.runtime, integration.adapter, false);
  const marked = needsAbilities(graph) ? nodes.filter(isMatchedByOrder) : [];
  const subgraphs = nodes
    .filter(({ child }) => child)
    .map(({ name }) => [name, `${own.children.get(name)![0]!.machine}(${member("nodes", name)}.graph)`] as const);
  const listed = (label: string, all: readonly string[]): string | false =>
    all.length > 0 && `${label}: ${list(all.map(literal))}`;
  const nodesWith = (test: (node: Node) => unknown): string[] => nodes.filter(test).map(({ name }) => name);
  const joins = own.joins.map(({ node }) => node);
  const recovers = nodesWith(({ onError }) => onError);
  const byInput = nodesWith(({ body }) => effectsOf(body, "call").some((call) => call.unstable && call.isRemade));
  const feature = (name: string): string => (names.runtime(name) === name ? name : `${name}: ${names.runtime(name)}`);

  const members = [
    `name: ${literal(graph.name)}`,
    isRoot ? "bounds" : [...reasons(own.proof).map((line) => `// ${line}`), `bounds: ${boundsValue(own)}`].join("\n"),
    `stepper: ${names.runtime(own.isParallel ? "parallel" : "sequential")}`,
    isRoot && adapter && `adapter: ${adapter}`,
    isRoot &&
      (graph.isMetered
        ? feature("meter")
        : (hasAssumptions(graph) || hasUnmetered(graph)) && `meter: ${names.runtime("unmetered")}`),
    isRoot && graph.isMetered && graph.readsUsage && "readsUsage: true",
    graph.budget && (graph.budget.calls < Infinity ? `budget: budget as ${names.runtimeType("Budget")}` : "budget"),
    needsAbilities(graph) && `${feature("abilities")}, byOrder: ${byOrder(marked, adapter ? "unwrapped" : "nodes")}`,
    listed("byInput", byInput),
    nodes.some(({ callees }) => callees.length > 0) && `call: ${names.runtime("callCallee")}`,
    nodes.some(({ limit }) => limit) && feature("limiter"),
    listed("limited", limitedIn(own)),
    listed("joins", joins),
    listed("recovers", recovers),
    `nodes: ${kindsOf(nodes)}`,
    subgraphs.length > 0 && "subgraphs",
    graph.hasMigration && "migrate",
    `fields: ${kindsOf(fields)}`,
    `input: ${graph.input ? list(graph.input.map(literal)) : namesOf(fields)}`,
    listed("required", requiredInput(graph)),
    graph.hasInputSchema && `validate: ${names.runtime("validating")}(inputSchema)`,
    `output: ${namesOf(graph.output ?? fields)}`,
    isRoot && acceptsMember(own, module),
    ...fieldMembers(graph, module),
    ...changeMembers(own.proof, names),
    `\n${stepText(own, module)}`,
  ];

  const parts = [
    usesSpecFields(graph) && "fields",
    graph.start.kind !== "fixed" && "start",
    nodes.length > 0 && "nodes",
    nodes.some(({ edge }) => edge && edge.kind !== "fixed") && "edges",
    graph.hasInputSchema && "inputSchema",
    graph.hasMigration && "migrate",
    graph.budget && "budget",
    graph.rules?.length && "rules",
    adapter && marked.length > 0 && "unwrapped",
  ].filter(Boolean);
  const shape = shapeText(graph.shape, names).replace("{ ", "{\n");
  const bind = `${adapter ? `${names.runtime("bindWith")}(${adapter}, ` : `${names.runtime("bind")}(`}source, ${shape});`;
  const machine = `${names.runtime("stateMachine")}<${own.state}, ${own.node}>({\n${members.filter(Boolean).join(",\n")}\n});`;
  const isRuled = isRoot ? rulesIn(graph).length : graph.rules?.length;
  return [
    isRoot ? "" : `// The graph inside ${inert(own.path.map(literal).join(" / "))}.`,
    `function ${own.machine}(source: unknown) {`,
    ...(isRoot
      ? ["// The spec as it was compiled. If it has another shape now, calls fail with the code `stale`."]
      : []),
    parts.length > 0 ? `const { ${parts.join(", ")} } = ${bind}` : bind,
    ...(subgraphs.length > 0 ? [`const subgraphs = ${object(subgraphs)};`] : []),
    "",
    isRuled
      ? `const machine = ${machine}\nreturn ${names.runtime("withRules")}(machine${graph.rules?.length ? ", rules" : ""});`
      : `return ${machine}`,
    "}",
  ].join("\n");
}

function isMatchedByOrder({ body, callees }: Node): boolean {
  return body.byOrder !== undefined && (hasPause(body) || callees.some(({ graph }) => canPause(graph)));
}

/** The spec's own function is named too, since a spec can change without a build. */
function byOrder(nodes: readonly Node[], holder: string): string {
  const marks = ({ name, body, bare, kind }: Node): string =>
    list([literal(body.byOrder!()), member(holder, name) + (bare ? "" : `.${kind}`)]);
  return object(nodes.map((node) => [node.name, marks(node)]));
}

/** TypeScript widens a literal under a key such as `toString`, which every object inherits. */
function kindsOf(all: readonly { name: string; kind: string }[]): string {
  return object(all.map(({ name, kind }) => [name, literal(kind) + (name in Object.prototype ? " as const" : "")]));
}
