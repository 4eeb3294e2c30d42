// Faults of `Send`. Few graphs have one, so in the others a sole edge becomes a fan-out.
import { Node, SyntaxKind } from "ts-morph";
import { quoted, read, rename, replace, type Edit } from "../edits.js";
import {
  editable,
  isOrdinary,
  live,
  loopAt,
  misspelt,
  nodeNamed,
  recall,
  soleEdges,
  writeAll,
  writesOf,
  type Plant,
  type Planter,
} from "../places.js";
import type { Sketch, SketchEdge, SketchNode } from "../sketch.js";
import { bare, entriesOf, nameOf, readsOf, type Fn } from "../syntax.js";
import { chains } from "./edges.js";

function ownSends(graph: Sketch): { node: SketchNode; payload: Node; isMany: boolean }[] {
  return live(graph, graph.routers)
    .flatMap(({ sends }) => sends)
    .flatMap((send) => {
      const [to, payload] = send.getArguments();
      const node = nodeNamed(graph, nameOf(to));
      const isMany = send
        .getAncestors()
        .some(
          (one) =>
            Node.isIterationStatement(one) ||
            (Node.isCallExpression(one) && one.getExpression().getText().endsWith(".map")),
        );
      return node && payload ? { node, payload: bare(payload), isMany } : [];
    });
}

/** A `Send` for each item of a list that the caller gives. */
function fanOut(
  graph: Sketch,
  { from, call }: SketchEdge,
  to: string,
  targets: string[],
  before = "",
): Edit[] | undefined {
  const added = graph.state.add?.("workItems", { type: "string[]" });
  const router = `(s) => s.workItems.map((workItem) => new Send(${to}, { ...s, workItem }))`;
  return (
    added && [
      ...added,
      recall(call, `${before}addConditionalEdges(${quoted(from)}, ${router}, ${JSON.stringify(targets)})`),
    ]
  );
}

/** The tasks of a fan-out each write their result to a field that keeps the last. */
export const lastWinsSends: Planter = (graph) => [
  ...ownSends(graph)
    .filter(({ isMany }) => isMany)
    .flatMap(({ node }) =>
      graph.state.fields.filter(
        ({ name, kind }) => kind === "append" && writesOf(node).some(({ key }) => key === name),
      ),
    )
    .map(({ name, reducer }) => ({ about: name, edits: [replace(reducer!, "(_, next) => next")] })),
  ...soleEdges(graph).flatMap((edge): Plant[] => {
    const node = editable(graph).find(({ name }) => name === edge.to && isOrdinary(graph, name));
    const edits = fanOut(graph, edge, quoted(edge.to), [edge.to]);
    const added = graph.state.add?.("workDone", { type: "string[]", reducer: "(_, next) => next", initial: "[]" });
    // Two fields can be added only to a state that has a declaration of its own.
    if (!node || !edits || added?.length !== 1) return [];
    const item = read(node.fn, "workItem");
    return [
      {
        about: "workDone",
        adds: true,
        edits: [...edits, ...added, ...item.edits, ...writeAll(node.updates, "workDone", `[${item.text}]`)],
      },
    ];
  }),
];

/** The keys that a function uses, other than in a log, and never tests, nor has a fallback for. */
function needs(fn: Fn | undefined): string[] {
  const isGuarded = (at: Node): boolean => {
    const parent = at.getParentOrThrow();
    if (Node.isBinaryExpression(parent)) return /^(\?\?|\|\||&&|[!=]==?)$/.test(parent.getOperatorToken().getText());
    if (Node.isConditionalExpression(parent)) return parent.getCondition() === at;
    return (
      Node.isIfStatement(parent) ||
      Node.isPrefixUnaryExpression(parent) ||
      at.getNextSibling()?.getKind() === SyntaxKind.QuestionDotToken
    );
  };
  const isLog = (at: Node): boolean => Node.isCallExpression(at) && /^(console|log(ger)?)\./.test(at.getText());
  const reads = (fn ? readsOf(fn) : []).filter(({ at }) => isGuarded(at) || !at.getFirstAncestor(isLog));
  return [...new Set(reads.map(({ key }) => key))].filter(
    (key) => !reads.some((one) => one.key === key && isGuarded(one.at)),
  );
}

/** A key of a payload that its target needs is misspelt. */
export const payloadKey: Planter = (graph) => [
  ...ownSends(graph).flatMap(({ node, payload }) =>
    entriesOf(payload)
      .filter(({ key }) => needs(node.fn).includes(key) && !payload.getText().includes("..."))
      .map((entry) => ({ about: entry.key, edits: [rename(entry, misspelt(entry.key))] })),
  ),
  ...soleEdges(graph)
    .filter(({ to }) => isOrdinary(graph, to))
    .flatMap(({ from, to, call }) => {
      const { fn } = nodeNamed(graph, to)!;
      const keys = new Set([
        ...graph.state.fields.map(({ name }) => name),
        ...(fn ? readsOf(fn) : []).map(({ key }) => key),
      ]);
      return needs(fn).map((lost) => {
        const payload = [...keys].map((key) => `${key === lost ? misspelt(key) : key}: s.${key}`).join(", ");
        const router = `(s) => new Send(${quoted(to)}, { ${payload} })`;
        return {
          about: lost,
          adds: true,
          edits: [recall(call, `addConditionalEdges(${quoted(from)}, ${router}, [${quoted(to)}])`)],
        };
      });
    }),
];

/** Some items are sent to a node, and the others down two new nodes, which meet its branch a step late. */
export const unevenSends: Planter = (graph) =>
  chains(graph)
    .filter(([, { to }]) => isOrdinary(graph, to))
    .flatMap(([first, { to }]) => {
      const longer = `addNode("fetchItem", () => ({})).addNode("readItem", () => ({})).addEdge("fetchItem", "readItem").addEdge("readItem", ${quoted(to)}).`;
      const edits = fanOut(
        graph,
        first,
        `workItem.startsWith("http") ? "fetchItem" : ${quoted(first.to)}`,
        ["fetchItem", first.to],
        longer,
      );
      return edits ? { about: to, loop: loopAt(graph, to), adds: true, edits } : [];
    });
