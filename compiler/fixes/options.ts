// Gives a node a `limit` or `join`, however the node is written.
import type { Fix } from "../diagnostics/diagnostic.js";
import { listOf, quote } from "../diagnostics/words.js";
import { uniqueBy } from "../graph/collections.js";
import { END, type Graph, type Node } from "../graph/graph.js";
import type { Edit } from "../graph/span.js";
import { descendants, isBinding, ts, unwrap, usesOf, type Binding, type Sources } from "../typescript/index.js";
import { definitionOf, entryOf, partOf } from "./definition.js";
import { imported, type Named } from "./edits/imports.js";
import { appending, keyOf, setting, valueOf, wrappingValue } from "./edits/lists.js";
import { insertion, isInside, isWord, keyText, replacement, stringLiteral } from "./edits/text.js";
import { choice, type Fixer, type Found, type Setting } from "./fixer.js";
import { onNode, type Change } from "./trials.js";

/** The figures that the help of these findings gives too. */
const VISITS = 10;
const TASKS = 100;
/** The most nodes that one fix limits, and the most of a loop's nodes that are tried first. */
const MOST_LIMITS = 4;
const MOST_TRIED = 3;

interface Option {
  key: string;
  /** Its value, as it is written at some place. */
  at: (place: ts.Node) => Named;
}

function plain(key: string, value: number | boolean): Option {
  return { key, at: () => ({ name: String(value), edits: [] }) };
}

function adding(sources: Sources, graph: Graph, node: Node, option: Option): Edit[] | undefined {
  const entry = entryOf(sources, node);
  const definition = definitionOf(sources, graph);
  if (!entry) return undefined;
  if (definition && isInside(entry, definition)) return inPlace(sources, entry, node, option);
  // Nodes that others may use are left as they are, if this graph can have its own copy.
  const copy = definition && overriding(sources, definition, node, option);
  return isOwnedByOne(sources, entry.parent, copy === undefined) ? inPlace(sources, entry, node, option) : copy;
}

/** Whether an object of nodes has no type that it must keep, and goes nowhere but into a graph. */
function isOwnedByOne(sources: Sources, nodes: ts.Node, mayBeMade: boolean): boolean {
  if (!ts.isObjectLiteralExpression(nodes) || sources.checker.getContextualType(nodes)) return false;
  const holder = ts.findAncestor(nodes.parent, (at) => !ts.isParenthesizedExpression(at) && !ts.isAsExpression(at))!;
  if (ts.isReturnStatement(holder) || ts.isArrowFunction(holder)) return mayBeMade;
  if (!ts.isVariableDeclaration(holder) || ts.getCombinedModifierFlags(holder) & ts.ModifierFlags.Export) return false;
  const uses = usesOf(sources, holder);
  return uses.length === 1 && ts.isObjectLiteralElement(uses[0]!.parent);
}

function inPlace(sources: Sources, entry: ts.ObjectLiteralElement, node: Node, option: Option): Edit[] | undefined {
  const { name: text, edits: needed } = option.at(entry);
  const pair = `${option.key}: ${text}`;
  const value = valueOf(entry);
  const literal = value && unwrap(value);
  let edits: Edit[] | undefined;
  if (ts.isMethodDeclaration(entry)) edits = asRun(entry, pair);
  else if (!value || !literal) return undefined;
  else if (node.bare) edits = wrappingValue(value, `{ ${pair}, run: `, " }");
  else if (ts.isObjectLiteralExpression(literal)) edits = setting(literal, option.key, text);
  else if (canBeSpread(sources, value)) edits = wrappingValue(value, "{ ...", `, ${pair} }`);
  return edits && [...needed, ...edits];
}

/** `async a() {}` becomes `a: { …, async run() {} }`. */
function asRun(method: ts.MethodDeclaration, pair: string): Edit[] | undefined {
  if (descendants(method, ({ kind }) => kind === ts.SyntaxKind.ThisKeyword).length > 0) return undefined;
  const opening = `${method.name.getText()}: { ${pair}, `;
  const start = method.getStart();
  const head =
    start === method.name.getStart()
      ? [replacement(method.name, `${opening}run`)]
      : [insertion(method, start, opening), replacement(method.name, "run")];
  return [...head, insertion(method, method.end, " }")];
}

/** A copy of an instance would lack its methods. */
function canBeSpread({ checker }: Sources, value: ts.Expression): boolean {
  return !isBinding(checker.getTypeAtLocation(value).symbol, "Class");
}

/** `nodes: { ...shared }` gains `a: { …, run: shared.a }`. */
function overriding(
  sources: Sources,
  definition: ts.ObjectLiteralExpression,
  node: Node,
  option: Option,
): Edit[] | undefined {
  const { checker } = sources;
  const part = partOf(sources, definition, "nodes");
  const nodes = part === "none" ? undefined : valueOf(part);
  // What a factory is handed may differ from call to call.
  if (!nodes || ts.findAncestor(definition, ts.isFunctionLike)) return undefined;
  const typeIn = (source: ts.Expression): Binding | undefined =>
    checker.getTypeAtLocation(source).getProperty(node.name);
  const literal = ts.isObjectLiteralExpression(nodes) ? nodes : undefined;
  const spreads = literal?.properties.filter(ts.isSpreadAssignment).map(({ expression }) => expression);
  const source = (spreads ?? [nodes]).findLast(typeIn);
  if (!source || !/^[\w$]+(\.[\w$]+)*$/.test(source.getText())) return undefined;
  if (literal?.properties.some((one) => keyOf(one) === node.name)) return undefined;
  if (!node.bare && isBinding(checker.getTypeOfSymbol(typeIn(source)!).symbol, "Class")) return undefined;
  const { name: text, edits } = option.at(nodes);
  const old = source.getText() + (isWord(node.name) ? `.${node.name}` : `[${stringLiteral(node.name, nodes)}]`);
  const pair = `${option.key}: ${text}`;
  const entry = `${keyText(node.name, nodes)}: ${node.bare ? `{ ${pair}, run: ${old} }` : `{ ...${old}, ${pair} }`}`;
  return [...edits, ...(literal ? appending(literal, [entry]) : wrappingValue(nodes, "{ ...", `, ${entry} }`))];
}

function limited(node: Node, max: number, ends: boolean): Change {
  const { span } = node;
  const otherwise = ends ? ({ node: END, span, send: false, count: "one" } as const) : undefined;
  return onNode(node, (one) => ({ ...one, limit: { max, span, else: otherwise, per: undefined } }));
}

type Loop = Found<"unbounded-loop" | "no-exit" | "data-bound">;

/** Limits `first`, and a node of each loop that this one has hidden. */
function limiting(found: Loop, { sources, graph, trials }: Setting, first: Node, ends: boolean): Fix[] {
  const ending = (place: ts.Node): Named => {
    const end = imported(sources, "END", "graphc", place);
    return { ...end, name: `{ max: ${VISITS}, else: ${end.name} }` };
  };
  const option = ends ? { key: "limit", at: ending } : plain("limit", VISITS);
  for (const nodes = [first]; nodes.length <= MOST_LIMITS;) {
    const parts = nodes.map((node) => adding(sources, graph!, node, option));
    // Two copies of shared nodes would be two edits at one place.
    if (parts.includes(undefined) || (nodes.length > 1 && !nodes.every((one) => isWrittenIn(sources, graph!, one))))
      return [];
    const changes = nodes.map((node) => limited(node, VISITS, ends));
    const objections = trials.objections(found, changes);
    if (objections?.length === 0) {
      const title = `Limit ${listOf(nodes.map(({ name }) => name))} to ${VISITS} visits, then ${ends ? "end" : "fail"}`;
      return choice(
        title,
        uniqueBy(
          parts.flatMap((part) => part!),
          (edit) => JSON.stringify(edit),
        ),
      );
    }
    const [next] = objections ?? [];
    const name = next?.code === "unbounded-loop" ? next.params.limit : undefined;
    const node = graph!.nodes.find((one) => one.name === name);
    if (!node || nodes.includes(node)) return [];
    nodes.push(node);
  }
  return [];
}

function isWrittenIn(sources: Sources, graph: Graph, node: Node): boolean {
  const [entry, definition] = [entryOf(sources, node), definitionOf(sources, graph)];
  return entry !== undefined && definition !== undefined && isInside(entry, definition);
}

/** A limit that ends the run may leave an output unset or a rule broken. One that fails the run does not. */
export function limitLoop(found: Loop, setting: Setting): Fix[] {
  const nodes = found.params.cycle
    .flatMap((name) => setting.graph?.nodes.find((one) => one.name === name) ?? [])
    .filter(({ kind, limit }) => kind !== "each" && !limit)
    .slice(0, MOST_TRIED);
  for (const ends of found.code === "no-exit" ? [true] : [true, false]) {
    for (const node of nodes) {
      const fixes = limiting(found, setting, node, ends);
      if (fixes.length > 0) return fixes;
    }
  }
  return [];
}

export const limitFanOut: Fixer<"unbounded-fanout"> = (found, { sources, graph, trials }) => {
  const node = graph?.nodes.find(({ name }) => name === found.params.node);
  const edits = node && adding(sources, graph!, node, plain("limit", TASKS));
  if (!edits || !trials.mends(found, limited(node, TASKS, false))) return [];
  return choice(`Limit ${quote(node.name)} to ${TASKS} tasks`, edits);
};

export const joinBranches: Fixer<"runs-twice"> = (found, { sources, graph, trials }) => {
  const node = graph?.nodes.find(({ name }) => name === found.params.node);
  const edits = node && adding(sources, graph!, node, plain("join", true));
  const joined = (one: Node): Node => ({ ...one, join: true });
  if (!edits || !trials.mends(found, onNode(node, joined))) return [];
  return choice(`Make ${quote(node.name)} wait for every branch`, edits);
};
