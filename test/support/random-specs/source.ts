// A plan as the text of a spec. Noise has dice of its own, so the rest of the text is the same with or without it.
import type { Noise } from "./noise.js";
import type { Block, Draft, Plan } from "./plan.js";
import { COIN, PROBE } from "./probe.js";

const MEMBER = /\brun\.(visit|step|interrupt|call)\b/g;

export function sourceOf(plan: Plan, noise: Pick<Noise, "mix" | "declarations">) {
  const { dice, nodes, fields, inputs } = plan;
  const block: Block = (statements, reach) => `{ ${noise.mix(statements, reach).join(" ")} }`;

  /** Takes `run` whole or destructures it. A lone `return` is written as an expression. */
  const arrow = (first: string, statements: string[]) => {
    const text = statements.join(" ");
    const members = new Set([...text.matchAll(MEMBER)].map(([, member]) => `, ${member}`));
    const isWhole = dice.chance(30) || /\(run\)/.test(text);
    const second = isWhole ? "run" : `{ context: c${[...members].join("")} }`;
    const own = isWhole
      ? ["const c = run.context;", ...statements]
      : statements.map((one) => one.replaceAll(MEMBER, "$1"));
    const body = block(own, { hasState: first === "s" }).replace(/^\{ return ([^;]*); \}$/, "($1)");
    return `${text.includes("await ") ? "async " : ""}(${first}, ${second}) => ${body}`;
  };
  const edge = (route: string) => (/[?(]/.test(route) ? arrow("s", [`return ${route};`]) : route);
  const edgeOf = ({ route, table }: Draft) =>
    table ? `{ route: ${arrow("s", [`return ${route};`])}, to: ${table} }` : edge(route);
  const work = ({ kind, writes, prelude, statements }: Draft) => {
    const update = `{ ${[...writes.values()].join(", ")} }`;
    const all = [...prelude, ...statements.map((statement) => statement(update)), `return ${update};`];
    return arrow(kind === "each" ? "_: number" : "s", all);
  };
  const nodeOf = (node: Draft) => {
    const entries = [[node.kind, node.kind === "graph" ? node.name : work(node)], ...node.options];
    return `{ ${entries.map((entry) => entry.join(": ")).join(", ")} }`;
  };
  /** Does what the node would, once or on each lap of a loop of its own. */
  const subgraph = (node: Draft) => {
    const [limit, route] = dice.chance(50)
      ? [", limit: { max: 2, else: END }", `${COIN} ? "inner" : END`]
      : ["", "END"];
    return `const ${node.name} = S.graph({ start: "inner", nodes: { inner: { run: ${work(node)}${limit} } }, edges: { inner: ${edge(route)} } });`;
  };

  // Of the fields that must be written before they are read, `output` shows only `text`.
  const shown = [...fields.keys()].filter((name) => name === "text" || fields.get(name) !== "value<string>()");
  const main = [
    ...plan.types,
    `const S = state({ ${[...fields].map((entry) => entry.join(": ")).join(", ")} }).context<Probe>();`,
    ...plan.declarations.map((declaration) => declaration(block)),
    ...nodes.filter(({ kind }) => kind === "graph").map(subgraph),
    "export default S.graph({",
    ...(inputs ? [`  input: ${JSON.stringify(Object.keys(inputs))},`] : []),
    ...(!plan.calm && dice.chance(15) ? [`  output: ${JSON.stringify(shown)},`] : []),
    `  start: ${edge(plan.start)},`,
    "  nodes: {",
    ...nodes.map((node) => `    ${node.name}: ${nodeOf(node)},`),
    "  },\n  edges: {",
    ...nodes.map((node) => `    ${node.name}: ${edgeOf(node)},`),
    "  },\n});\n",
  ];
  return ['import type { RunOf } from "graphc";', PROBE, ...noise.declarations, ...main].join("\n");
}
