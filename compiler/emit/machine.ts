// One graph as a state machine: what each node runs, and where it leads.
import {
  canPause,
  gotosOf,
  needsAbilities,
  requiredInput,
  routesOf,
  sharedFields,
  START,
  type Edge,
  type Field,
  type Node,
} from "../graph/graph.js";
import { initialState, reducers, replaces, usesSpecFields } from "./fields.js";
import { checked, edgeText } from "./routes.js";
import { list, literal, member, object, shapeText, switchOn, type Names } from "./text.js";
import { limitedIn, type Module, type Unit } from "./unit.js";

export function boundsText({ proof: { bounds } }: Unit): string {
  return object([
    ["steps", String(bounds.steps)],
    ["visits", object(Object.entries(bounds.visits).map(([node, count]) => [node, String(count)]))],
  ]);
}

export function machineText(unit: Unit, module: Module): string {
  const { names } = module;
  const { graph } = unit.proof;
  const { nodes } = graph;
  const strings = (all: readonly string[]): string => list(all.map(literal));
  const fields = graph.fields.map(({ name }) => name);
  const edges = [graph.start, ...nodes.flatMap(({ edge, onError }) => [edge, onError])];
  const isParallel = routesOf(graph).some(({ plural }) => plural) || edges.some((edge) => edge?.listsLabels);
  const parts = [
    usesSpecFields(unit) && "fields",
    graph.start.kind !== "fixed" && "start",
    nodes.length > 0 && "nodes",
    nodes.some(({ edge }) => edge && edge.kind !== "fixed") && "edges",
    graph.hasInputSchema && "inputSchema",
    graph.hasMigration && "migrate",
  ].filter(Boolean);
  const subgraphs = nodes
    .filter(({ child }) => child)
    .map(({ name }) => [name, `${unit.children.get(name)![0]!.machine}(${member("nodes", name)}.graph)`] as const);
  const joins = isParallel ? unit.proof.joins : [];

  const members = [
    [
      `name: ${literal(graph.name)}`,
      unit.path.length === 0 ? "bounds" : `bounds: ${boundsText(unit)}`,
      `stepper: ${names.runtime(isParallel ? "parallel" : "sequential")}`,
      ...(module.usesLangChain && unit.path.length === 0 ? [`adapter: ${names.langChain("langChain")}`] : []),
      ...(needsAbilities(graph) ? [`abilities: ${names.runtime("abilities")}`, `byOrder: ${byOrder(nodes)}`] : []),
      ...optional(
        nodes.filter(({ body }) => body.unstableCalls?.some(({ isRemade }) => isRemade)),
        (remaking) => `byInput: ${strings(remaking.map(({ name }) => name))}`,
      ),
      ...(nodes.some(({ limit }) => limit) ? [`limiter: ${names.runtime("limiter")}`] : []),
      `fields: ${kindsOf(graph.fields)}`,
      `nodes: ${kindsOf(nodes)}`,
      ...(subgraphs.length > 0 ? ["subgraphs"] : []),
      ...(graph.hasMigration ? ["migrate"] : []),
      `input: ${strings(graph.input ?? fields)}`,
      `required: ${strings(requiredInput(graph))}`,
      `output: ${strings(graph.output?.map(({ name }) => name) ?? fields)}`,
      `limited: ${strings(limitedIn(unit))}`,
      ...(graph.hasInputSchema ? [`validate: ${names.runtime("validating")}(inputSchema)`] : []),
      initialState(unit, names),
    ].join(",\n"),
    runs(unit, module),
    routes(
      "route",
      [[START, graph.start, "start"], ...nodes.map(({ name, edge }) => [name, edge, member("edges", name)] as const)],
      names,
    ),
    ...optional(
      nodes.filter((node) => gotosOf(node).length > 0),
      (jumping) => {
        const cases = jumping.map(
          (node) => [literal(node.name), `return ${checked("to", gotosOf(node), names)};`] as const,
        );
        return `jump(node, to) {\n${switchOn("node", cases, `return ${names.runtime("one")}(to, []);`)}\n}`;
      },
    ),
    ...optional(
      nodes.filter(({ onError }) => onError),
      (recovering) => {
        const own = recovering.map(({ name, onError }) => [name, onError, `${member("nodes", name)}.onError`] as const);
        return `recovers: ${strings(recovering.map(({ name }) => name))},\n${routes("recover", own, names, true)}`;
      },
    ),
    ...optional(
      nodes.filter(({ limit }) => limit),
      (limited) => limits(limited, names),
    ),
    ...optional(joins, () => {
      const cases = joins.map(({ node, feeders }) => [literal(node), `return ${strings(feeders)};`] as const);
      return `joins: ${strings(joins.map(({ node }) => node))},\nfeeders(join) {\n${switchOn("join", cases, "return [];")}\n}`;
    }),
    ...optional(
      nodes.filter(({ callees }) => callees.length > 0),
      (calling) => calls(unit, calling, module),
    ),
    reducers(unit, names),
    replaces(unit),
  ];

  const bind = `${names.runtime("bind")}(source, ${shapeText(graph.shape, names).replace("{ ", "{\n")});`;
  return [
    unit.path.length > 0 ? `// The graph inside ${unit.path.map(literal).join(" / ")}.` : "",
    `function ${unit.machine}(source: unknown): ${names.runtimeType("Machine")} {`,
    "// The spec as it was compiled. If it has another shape now, calls fail with the code `stale`.",
    parts.length > 0 ? `const { ${parts.join(", ")} } = ${bind}` : bind,
    ...(subgraphs.length > 0 ? [`const subgraphs = ${object(subgraphs)};`] : []),
    "",
    `return ${names.runtime("machine")}<${unit.state}, ${unit.node}>({\n${members.join(",\n\n")}\n});`,
    "}",
  ].join("\n");
}

/** The function itself is named too, since a spec can change without a build. */
function byOrder(nodes: readonly Node[]): string {
  const asks = ({ body, callees }: Node): boolean =>
    body.pauses.length > 0 || callees.some(({ graph }) => canPause(graph));
  return object(
    nodes
      .filter((node) => node.body.byOrder !== undefined && asks(node))
      .map(({ name, body, bare, kind }) => [
        name,
        list([literal(body.byOrder!), member("nodes", name) + (bare ? "" : `.${kind}`)]),
      ]),
  );
}

/** TypeScript widens a literal under a key such as `toString`, which every object inherits. */
function kindsOf(all: readonly { name: string; kind: string }[]): string {
  return object(all.map(({ name, kind }) => [name, literal(kind) + (name in Object.prototype ? " as const" : "")]));
}

function optional<T>(items: readonly T[], write: (items: readonly T[]) => string): string[] {
  return items.length > 0 ? [write(items)] : [];
}

function runs(unit: Unit, { names, usesLangChain }: Module): string {
  const { graph } = unit.proof;
  const namesOf = (fields: readonly Field[]): string => list(fields.map(({ name }) => literal(name)));
  const call = ({ name, kind, bare, runnable, guarded, child }: Node): string => {
    const source = member("nodes", name);
    if (!child) {
      const [fn, input] = [bare ? source : `${source}.${kind}`, kind === "each" ? "payload" : "s"];
      const plain = runnable ? `${names.langChain("invokeRunnable")}(${fn}, s, run)` : `${fn}(${input}, run)`;
      return usesLangChain
        ? `${names.langChain("inLangChain")}(run, ${input}, () => ${plain}${guarded ? ", true" : ""})`
        : plain;
    }
    const { goingIn, comingOut } = sharedFields(graph, child);
    const shared = object([
      ["goingIn", namesOf(goingIn)],
      ["comingOut", namesOf(comingOut)],
    ]);
    return `${names.runtime("subgraph")}(run, ${member("subgraphs", name)}, ${shared})`;
  };
  const cases = graph.nodes.map((node) => {
    const text = node.guarded
      ? `${names.runtime("guarded")}(run, ${member("nodes", node.name)}, (run) => ${call(node)})`
      : call(node);
    const kept = node.keepWrites && namesOf(sharedFields(graph, node.child!).comingOut);
    const whole = kept ? `${names.runtime("keepingWrites")}(run, ${kept}, ${text})` : text;
    return [literal(node.name), `return ${whole};`] as const;
  });
  if (cases.length === 0) return "run() {}";
  const has = (kind: Node["kind"]): boolean => graph.nodes.some((node) => node.kind === kind);
  return `run(node, ${has("run") ? "s" : "_s"}, run${has("each") ? ", payload" : ""}) {\n${switchOn("node", cases)}\n}`;
}

function routes(
  method: string,
  edges: readonly (readonly [string, Edge | undefined, string])[],
  names: Names,
  isPartial = false,
): string {
  const noEdge = (): string => `return ${names.runtime("noEdge")}();`;
  const cases = edges.map(
    ([name, edge, source]) =>
      [names.target(name), edge ? `return ${edgeText(edge, source, names)};` : noEdge()] as const,
  );
  const asks = edges.some(([, edge]) => edge && edge.kind !== "fixed");
  return `${method}(node${asks ? ", s, run" : ""}) {\n${switchOn("node", cases, isPartial ? noEdge() : undefined)}\n}`;
}

function limits(nodes: readonly Node[], names: Names): string {
  const cases = nodes.map(({ name, limit }) => {
    const entries: [string, string][] = [["max", String(limit!.max)]];
    if (limit!.else) entries.push(["else", names.target(limit!.else.node)]);
    if (limit!.per) entries.push(["per", literal(limit!.per.node)]);
    return [literal(name), `return ${object(entries)};`] as const;
  });
  return `limit(node) {\n${switchOn("node", cases, "return undefined;")}\n}`;
}

function calls(unit: Unit, nodes: readonly Node[], { names, specifier }: Module): string {
  const cases = nodes.map(({ name, callees }) => {
    const known = callees.map(({ most, exported }, index) =>
      object([
        ["machine", unit.children.get(name)![index]!.machine],
        ...(exported ? [["spec", names.import(specifier(exported.file), exported.name, false)] as const] : []),
        ["most", most === Infinity ? "null" : String(most)],
      ]),
    );
    return [literal(name), `return ${names.runtime("callGraph")}(run, callee, input, ${list(known)});`] as const;
  });
  return `call(node, run, callee, input) {\n${switchOn("node", cases, "return undefined;")}\n}`;
}
