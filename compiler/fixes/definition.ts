// Finds the parts of a graph in its source.
import type { Graph, Node } from "../graph/graph.js";
import { ts, unwrap, type Sources } from "../typescript/index.js";
import { entryNamedBy, keyOf } from "./edits/lists.js";
import { isInside, nodeAt } from "./edits/text.js";

/** What `S.graph()` is given, if that is written out in the call. */
export function definitionOf(sources: Sources, graph: Graph): ts.ObjectLiteralExpression | undefined {
  const callee = nodeAt(sources, graph.span);
  const isGraph = callee && ts.isPropertyAccessExpression(callee) && callee.name.text === "graph";
  const given = isGraph && ts.isCallExpression(callee.parent) ? callee.parent.arguments[0] : undefined;
  const literal = given && unwrap(given);
  return literal && ts.isObjectLiteralExpression(literal) ? literal : undefined;
}

/** The entry that gives a key its value: `"none"` if there is no such key, and nothing if a spread may have it. */
export function partOf(
  { checker }: Sources,
  object: ts.ObjectLiteralExpression,
  key: string,
): ts.ObjectLiteralElement | "none" | undefined {
  const last = object.properties.findLast((one) =>
    ts.isSpreadAssignment(one) ? checker.getTypeAtLocation(one.expression).getProperty(key) : keyOf(one) === key,
  );
  return last === undefined ? "none" : ts.isSpreadAssignment(last) ? undefined : last;
}

export function entryOf(sources: Sources, node: Node): ts.ObjectLiteralElement | undefined {
  return entryNamedBy(nodeAt(sources, node.span));
}

/** Whether every graph that a definition makes has this node. A factory may be handed its nodes, or their names. */
export function alwaysHas(sources: Sources, definition: ts.ObjectLiteralExpression, node: Node): boolean {
  if (!ts.findAncestor(definition, ts.isFunctionLike)) return true;
  const entry = entryOf(sources, node);
  return entry !== undefined && keyOf(entry) === node.name && isInside(entry, definition);
}
