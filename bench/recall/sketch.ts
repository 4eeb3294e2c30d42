// The nodes and edges of each `new StateGraph` in a file, from the calls that are chained to it or made on its variable.
import {
  Node,
  SyntaxKind,
  type CallExpression,
  type NewExpression,
  type ObjectLiteralExpression,
  type SourceFile,
} from "ts-morph";
import { stateOf, type State } from "./state.js";
import {
  END,
  entriesOf,
  functionOf,
  isNew,
  nameOf,
  origin,
  results,
  START,
  updatesOf,
  valueAt,
  type Fn,
} from "./syntax.js";

export interface SketchNode {
  name: string;
  call: CallExpression;
  fn: Fn | undefined;
  updates: ObjectLiteralExpression[];
  /** Where its `Command`s say that they go. */
  gotos: Node[];
}

export interface SketchEdge {
  from: string;
  to: string;
  call: CallExpression;
}

export interface Router {
  from: string;
  call: CallExpression;
  fn: Fn | undefined;
  /** The rows of its path map. */
  rows: { label: string; to: string; row: Node; target: Node }[] | undefined;
  /** The labels that it returns by name. */
  labels: { label: string; at: Node }[];
  sends: NewExpression[];
  targets: string[];
}

export interface Sketch {
  site: NewExpression;
  state: State;
  nodes: SketchNode[];
  edges: SketchEdge[];
  /** One for each source of a join edge. */
  joins: SketchEdge[];
  routers: Router[];
  /** Whether every call is made on no condition, with names that are known, and every router's targets are. */
  isWhole: boolean;
}

const BUILDS = /^(add(Node|Edge|ConditionalEdges|Sequence)|set(Entry|Finish)Point|compile)$/;
const methodOf = (call: CallExpression): string => call.getExpression().getLastChild()?.getText() ?? "";

export function sketchesIn(file: SourceFile): Sketch[] {
  return file
    .getDescendantsOfKind(SyntaxKind.NewExpression)
    .filter((site) => isNew(site, "StateGraph") && site.getArguments().length > 0)
    .map(sketchOf)
    .filter(
      ({ nodes, edges, routers }) => nodes.length > 0 && [...edges, ...routers].some(({ from }) => from === START),
    );
}

function callsOn(site: NewExpression): CallExpression[] {
  const isOn = (given: Node, hops: number): boolean => {
    const node = origin(given);
    const callee = Node.isCallExpression(node) ? node.getExpression() : undefined;
    if (Node.isPropertyAccessExpression(callee)) return hops < 500 && isOn(callee.getExpression(), hops + 1);
    if (node === site) return true;
    // A variable or a field that is assigned the builder.
    const holder = site.getFirstAncestor((one) => Node.isVariableDeclaration(one) || Node.isBinaryExpression(one));
    return node.getSymbol() !== undefined && node.getSymbol() === holder?.getFirstChild()?.getSymbol();
  };
  return site
    .getSourceFile()
    .getDescendantsOfKind(SyntaxKind.CallExpression)
    .filter((call) => BUILDS.test(methodOf(call)) && isOn(call, 0))
    .sort((a, b) => a.getEnd() - b.getEnd());
}

function sketchOf(site: NewExpression): Sketch {
  const sketch: Sketch = {
    site,
    state: stateOf(site.getArguments()[0]!),
    nodes: [],
    edges: [],
    joins: [],
    routers: [],
    isWhole: true,
  };
  const calls = callsOn(site);
  sketch.isWhole = calls.some((call) => methodOf(call) === "compile");
  for (const call of calls.filter((one) => methodOf(one) !== "compile")) {
    const isSure = call
      .getFirstAncestor(
        (one) =>
          Node.isBlock(one) ||
          Node.isIfStatement(one) ||
          Node.isSourceFile(one) ||
          Node.isIterationStatement(one) ||
          Node.isArrowFunction(one),
      )!
      .containsRange(site.getPos(), site.getEnd());
    sketch.isWhole = isSure && addCall(sketch, call) && sketch.isWhole;
  }
  return sketch;
}

/** Gives whether the call was understood in full. */
function addCall({ nodes, edges, joins, routers }: Sketch, call: CallExpression): boolean {
  const [first, second, third] = call.getArguments();
  const [from, to] = [nameOf(first), nameOf(second)];
  const method = methodOf(call);
  if (method === "addEdge" && to && Node.isArrayLiteralExpression(first)) {
    const sources = first.getElements().map(nameOf);
    joins.push(...sources.flatMap((one) => (one ? { from: one, to, call } : [])));
    return sources.every(Boolean);
  }
  if (!from) return false;
  if (method === "addNode") {
    const fn = functionOf(second);
    const gotos = (fn?.getDescendantsOfKind(SyntaxKind.NewExpression) ?? [])
      .filter((one) => isNew(one, "Command") && !valueAt(one.getArguments()[0], "graph"))
      .flatMap((one) => valueAt(one.getArguments()[0], "goto") ?? []);
    nodes.push({ name: from, call, fn, updates: fn ? updatesOf(fn) : [], gotos });
    return gotos.every(nameOf) || valueAt(third, "ends") !== undefined;
  }
  if (method === "addConditionalEdges") {
    const { isKnown, ...router } = routerOf(second, third);
    routers.push({ from, call, ...router });
    return isKnown;
  }
  const edge =
    { setEntryPoint: { from: START, to: from }, setFinishPoint: { from, to: END } }[method] ?? (to && { from, to });
  if (edge) edges.push({ ...edge, call });
  return Boolean(edge);
}

function routerOf(
  given: Node | undefined,
  paths: Node | undefined,
): Omit<Router, "from" | "call"> & { isKnown: boolean } {
  const fn = functionOf(given);
  const map = paths && origin(paths);
  const written = Node.isArrayLiteralExpression(map)
    ? map.getElements().map((one) => ({ key: nameOf(one), property: one, value: one }))
    : entriesOf(map);
  const rows = written.flatMap(({ key, property, value }) => {
    const to = nameOf(value);
    return key && to ? { label: key, to, row: property, target: value } : [];
  });
  const returned = fn ? results(fn) : [];
  const labels = returned.flatMap((at) => (nameOf(at) ? { label: nameOf(at)!, at } : []));
  const sends = (fn?.getDescendantsOfKind(SyntaxKind.NewExpression) ?? []).filter((one) => isNew(one, "Send"));
  const isNamed = labels.length > 0 && labels.length === returned.length;
  const isTools = given?.getText() === "toolsCondition";
  const named = isTools ? ["tools", END] : labels.map(({ label }) => label);
  const chosen = rows.filter(({ label }) => !isNamed || named.includes(label)).map(({ to }) => to);
  const targets = [...(map ? chosen : named), ...sends.flatMap((send) => nameOf(send.getArguments()[0]) ?? [])];
  const isKnown = map
    ? rows.length > 0 && rows.length === written.length && !map.getText().includes("...")
    : isNamed || isTools;
  return { fn, rows: map && rows, labels, sends, targets: [...new Set(targets)], isKnown };
}
