// Every place in a spec's files that names one of its nodes.
import { memo } from "../../../graph/collections.js";
import type { Graph, Node, Span } from "../../../graph/graph.js";
import { nameOf, type NodePath } from "../../../graph/rules.js";
import { descendants, ts, type Sources } from "../../../typescript/index.js";
import { reachOf, type Reach } from "./flow.js";
import { isToken, keyOf, spanWithin, syntaxAt, type Token } from "./places.js";
import { graphsIn, slotFinder } from "./slots.js";

export interface Mention {
  graph: Graph;
  node: Node;
  /** The same for one node in every spec that uses its graph. */
  id: string;
  /** Of the name alone: no quotes, and only its own part of a rule's path. */
  span: Span;
  /** Absent where the name is not spelt out, such as in a computed key. */
  token: Token | undefined;
  /** Where the name starts in the token's text. */
  offset: number;
  isDeclaration: boolean;
}

export interface Names {
  mentions: Mention[];
  reach: (literal: ts.StringLiteralLikeNode) => Reach;
}

const known = new WeakMap<Graph, Names>();

export function idOf(graph: Graph, node: Node): string {
  return JSON.stringify([keyOf(graph.span), keyOf(node.span), node.name]);
}

export function namesIn(root: Graph, sources: Sources): Names {
  if (!known.has(root)) known.set(root, findNames(root, sources));
  return known.get(root)!;
}

function findNames(root: Graph, sources: Sources): Names {
  const slotsAt = slotFinder(root, sources);
  const reach = memo((literal: ts.StringLiteralLikeNode) => reachOf(literal, sources, slotsAt));
  const nodesOf = memo(({ nodes }: Graph) => new Map(nodes.map((node) => [node.name, node])));
  const pathsOf = memo(({ rules = [] }: Graph) => {
    const paths = rules.flatMap(({ after, notAfter, followedBy }) => [...after, ...notAfter, ...followedBy]);
    return new Map(paths.map((path) => [nameOf(path), path]));
  });
  const mentions: Mention[] = [];
  const add = (outer: Graph, path: NodePath, given: ts.Node | undefined, place?: Span, isDeclaration = false): void => {
    const token = isToken(given) && given.text === nameOf(path) ? given : undefined;
    let [graph, offset]: [Graph | undefined, number] = [outer, 0];
    for (const name of path) {
      const node: Node | undefined = graph && nodesOf(graph).get(name);
      if (!graph || !node) return;
      const span = token ? spanWithin(token, offset, name.length) : place!;
      mentions.push({ graph, node, id: idOf(graph, node), span, token, offset, isDeclaration });
      [graph, offset] = [node.child, offset + name.length + 1];
    }
  };
  /** `span` is that of a key, or of its whole entry. */
  const addKey = (graph: Graph, path: NodePath, span: Span, isDeclaration = false): void => {
    const found = syntaxAt(sources, span);
    const entry = found && ts.isObjectLiteralExpression(found.parent) ? found : found?.parent;
    const isEntry = entry && ts.isObjectLiteralElement(entry) && (entry === found || entry.name === found);
    add(graph, path, isEntry ? entry.name : undefined, span, isDeclaration);
  };

  const graphs = graphsIn(root);
  for (const graph of graphs) {
    for (const { name, span, edge } of graph.nodes) {
      addKey(graph, [name], span, true);
      if (edge) addKey(graph, [name], edge.span);
    }
    for (const { node, span } of graph.rules ?? []) addKey(graph, node, span);
  }
  const texts = new Set(graphs.flatMap((graph) => [...nodesOf(graph).keys(), ...pathsOf(graph).keys()]));
  for (const literal of stringsIn(sources).filter(({ text }) => texts.has(text))) {
    const { slots, types } = reach(literal);
    for (const { graph, kind } of slots) {
      const path = kind === "rule" ? pathsOf(graph).get(literal.text) : [literal.text];
      if (path) for (const token of [literal, ...types]) add(graph, path, token);
    }
  }
  return { mentions, reach };
}

export function stringsIn({ files }: Sources): ts.StringLiteralLikeNode[] {
  return files.flatMap((file) => descendants(file, ts.isStringLiteralLikeNode) as ts.StringLiteralLikeNode[]);
}
