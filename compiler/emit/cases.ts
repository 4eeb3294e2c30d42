// The `switch` of a machine. A node's case says all that is its own: its limit, what it runs, and where it goes.
import { START, type Graph, type Node } from "../graph/graph.js";
import { gotosOf, sharedFields } from "../graph/queries.js";
import { conditions, ruleLines, summary } from "./comments.js";
import type { Declarations, Module } from "./declarations.js";
import { checked, edgeText } from "./routes.js";
import { list, literal, member, namesOf, object, type Names } from "./text.js";

export function stepText(own: Declarations, module: Module): string {
  const { graph, nodes } = own.proof;
  const start = [...conditions(graph.start.choices, graph), `return ${edgeText(graph.start, "start", module.names)};`];
  const ranks = new Map(graph.fields.map(({ name }, rank) => [name, rank]));
  const cases = graph.nodes.flatMap((node, index) => [
    `case ${literal(node.name)}: ${summary(nodes[index]!, ranks)}`,
    ...ruleLines(node, graph),
    ...phases(own, node, module),
    "break;",
  ]);
  const edges = [graph.start, ...nodes.flatMap(({ edge, onError }) => [edge, onError])];
  const routes = edges.some((edge) => edge && edge.kind !== "fixed");
  const used = Object.entries({
    node: true,
    phase: nodes.length > 0,
    s: routes || nodes.some(({ kind }) => kind === "run"),
    run: routes || nodes.length > 0,
    // Each attempt of a guarded node is handed its payload anew.
    given: graph.nodes.some((node) => (node.kind === "each" && !node.guarded) || gotosOf(node).length > 0),
  });
  const parameters = used
    .slice(0, used.findLastIndex(([, is]) => is) + 1)
    .map(([name, is]) => (is ? name : `_${name}`));
  const body = ["switch (node) {", `case ${module.names.target(START)}:`, ...start, ...cases, "}"];
  if (nodes.length > 0) body.push("return undefined;");
  return [`step(${parameters.join(", ")}) {`, ...body, "}"].join("\n");
}

/** In the order in which the engine asks for them. */
function phases(own: Declarations, node: Node, module: Module): string[] {
  const { names } = module;
  const { graph } = own.proof;
  const { name, limit, edge, onError, outcomes } = node;
  const join = own.joins.find((one) => one.node === name);
  const gotos = gotosOf(node);
  const lines: string[] = [];
  const answer = (phase: string, value: string, comment: readonly string[] = []): void =>
    void lines.push(...comment, `if (phase === "${phase}") return ${value};`);

  if (join) answer("join", list(join.feeders.map(literal)), ["// waits while one of these can still arrive"]);
  if (limit) {
    const { max, else: otherwise, per } = limit;
    const parts = [
      `max: ${max}`,
      otherwise && `else: ${names.target(otherwise.node)}`,
      per && `per: ${literal(per.node)}`,
    ];
    answer("limit", `{ ${parts.filter(Boolean).join(", ")} }`);
  }
  if (node.calls !== undefined) answer("calls", String(node.calls));
  answer("run", runText(graph, node, names));
  if (node.callees.length > 0) answer("callees", calleesText(own, node, module));
  if (gotos.length > 0) {
    const ways = outcomes.map(({ when, goto }) => ({ when, route: goto }));
    answer("goto", checked("given", gotos, names), conditions(ways, graph));
  }
  if (onError)
    answer("onError", edgeText(onError, `${member("nodes", name)}.onError`, names), conditions(onError.choices, graph));
  if (edge) answer("edge", edgeText(edge, member("edges", name), names), conditions(edge.choices, graph));
  return lines;
}

function runText(graph: Graph, { name, kind, bare, guarded, child, keepWrites }: Node, names: Names): string {
  const source = member("nodes", name);
  const parameters = kind === "each" ? "run, given" : "run";
  const guard = (call: string): string =>
    guarded ? `${names.runtime("guarded")}(run, ${source}, (${parameters}) => ${call})` : call;
  if (!child) return guard(`${bare ? source : `${source}.${kind}`}(${kind === "each" ? "given" : "s"}, run)`);
  const { goingIn, comingOut } = sharedFields(graph, child);
  const shared = `{ goingIn: ${namesOf(goingIn)}, comingOut: ${namesOf(comingOut)} }`;
  const call = guard(`${names.runtime("subgraph")}(run, ${member("subgraphs", name)}, ${shared})`);
  return keepWrites ? `${names.runtime("keepingWrites")}(run, ${namesOf(comingOut)}, ${call})` : call;
}

function calleesText(own: Declarations, { name, callees }: Node, { names, specifier }: Module): string {
  const all = callees.map(({ most, exported }, index) =>
    object([
      ["machine", own.children.get(name)![index]!.machine],
      ...(exported ? [["spec", names.import(specifier(exported.file), exported.name, false)] as const] : []),
      ["most", most === Infinity ? "null" : String(most)],
    ]),
  );
  return list(all);
}
