// Faults that keep a loop from ending.
import { Node, SyntaxKind } from "ts-morph";
import { prepend, quoted, read, replace } from "../edits.js";
import {
  after,
  editable,
  gotosOf,
  isAllLiteral,
  live,
  loopAt,
  next,
  nodeNamed,
  recall,
  writeAll,
  type Plant,
  type Planter,
} from "../places.js";
import type { Sketch, SketchEdge } from "../sketch.js";
import { bare, END, entriesOf, origin, readsOf, START, type Fn } from "../syntax.js";

/** Names that people give to counters. */
const COUNTERS = ["attemptCount", "retriesUsed", "passCount", "searchDepth", "loopsDone", "callsMade"];

/** A loop that waits for a person may go on for good. The file stands for a node whose function was not found. */
function pauses(graph: Sketch, names: Iterable<string>): boolean {
  const file = graph.site.getSourceFile().getFullText();
  const code = [...names].map((name) => nodeNamed(graph, name)?.fn?.getText() ?? file);
  return /interrupt(Before|After)/.test(file) || code.some((text) => /interrupt/i.test(text));
}

/** An edge to END leads back instead, or a router becomes an edge, so that nothing leads out of a loop. */
export const noExit: Planter = (graph) => {
  const plant = (edge: SketchEdge): Plant[] => {
    const others = <T extends { call: Node }>(all: T[]): T[] => all.filter(({ call }) => call !== edge.call);
    const changed = { ...graph, edges: [...others(graph.edges), edge], routers: others(graph.routers) };
    const loop = [...after(changed, edge.from)];
    const isInside = (name: string): boolean =>
      after(changed, name).has(edge.from) && gotosOf(nodeNamed(graph, name)).length === 0;
    if (!graph.isWhole || loop.length === 0 || !loop.every(isInside) || pauses(graph, loop)) return [];
    return [
      { about: edge.from, loop, edits: [recall(edge.call, `addEdge(${quoted(edge.from)}, ${quoted(edge.to)})`)] },
    ];
  };
  return [
    ...live(graph, graph.routers).flatMap(({ from, call, targets }) =>
      targets.flatMap((to) => plant({ from, to, call })),
    ),
    ...live(graph, graph.edges)
      .filter(({ to }) => to === END)
      .flatMap((edge) => graph.nodes.flatMap(({ name }) => plant({ ...edge, to: name }))),
  ];
};

/** The keys of the state that a function compares with a limit. */
function comparedIn(fn: Fn | undefined): string[] {
  const isCompared = (at: Node): boolean => {
    const test = at.getFirstAncestor(
      (one) => Node.isBinaryExpression(one) && /^[<>]=?$/.test(one.getOperatorToken().getText()),
    );
    return test !== undefined && !test.getText().endsWith("> 0");
  };
  return (fn ? readsOf(fn) : []).filter(({ at }) => isCompared(at)).map(({ key }) => key);
}

/** Whether a sum is a value, or a part of it, on the spot or by a constant. */
function holds(value: Node, sum: Node): boolean {
  const parts = [value, ...value.getDescendantsOfKind(SyntaxKind.Identifier)].map((part) => origin(part));
  return parts.some((part) => part === sum || sum.getAncestors().includes(part));
}

/**
 * The `+ 1` of a loop's only counter is lost. A loop whose code counts nothing gets a limit in its router, on a new
 * counter that nothing moves, or that one node moves and another sets back.
 */
export const unboundedLoop: Planter = (graph) =>
  live(graph, graph.routers).flatMap(({ from, fn, rows, labels }): Plant[] => {
    const loop = loopAt(graph, from);
    const exit = labels.find(({ label }) => !loop.includes(rows?.find((row) => row.label === label)?.to ?? label));
    if (!fn || from === START || loop.length === 0 || !exit || pauses(graph, loop)) return [];
    const nodes = editable(graph).filter(({ name }) => loop.includes(name));
    const code = [
      ...graph.routers.filter((one) => loop.includes(one.from)),
      ...loop.flatMap((name) => nodeNamed(graph, name) ?? []),
    ];
    const compared = new Set(code.flatMap((one) => comparedIn(one.fn)));
    const steps = code
      .flatMap((one) => one.fn?.getDescendantsOfKind(SyntaxKind.BinaryExpression) ?? [])
      .filter((sum) => sum.getOperatorToken().getText() === "+" && sum.getRight().getText() === "1");
    const written = code
      .flatMap((one) => one.fn?.getDescendantsOfKind(SyntaxKind.ObjectLiteralExpression) ?? [])
      .filter(
        (object) =>
          !/\b(console|log(ger)?)\b/i.test(
            object.getParentIfKind(SyntaxKind.CallExpression)?.getExpression().getText() ?? "",
          ),
      )
      .flatMap(entriesOf);
    const own = comparedIn(fn).flatMap((key) => {
      const sums = steps.filter((sum) => new RegExp(`\\b${key}\\b`).test(bare(sum.getLeft()).getText()));
      // To lose a `+ 1` that is only logged is no fault.
      const moves = sums.filter((sum) => written.some((entry) => entry.key === key && holds(entry.value, sum)));
      const isOnly = steps.every(
        (sum) => sums.includes(sum) || ![...compared].some((other) => sum.getText().includes(other)),
      );
      return moves.length > 0 && isOnly
        ? { about: from, loop, edits: moves.map((sum) => replace(sum, sum.getLeft().getText())) }
        : [];
    });
    if (compared.size > 0 || steps.length > 0) return own;

    return COUNTERS.flatMap((name) => {
      const added = graph.state.add?.(name, { type: "number", reducer: "(_, next) => next", initial: "0" });
      if (!added || graph.state.fields.some((field) => field.name === name)) return [];
      const test = read(fn, name);
      const limit = [...added, ...test.edits, ...prepend(fn, `if (${test.text} >= 3) return ${quoted(exit.label)};`)];
      const mover = nodes.find((node) => node.name === from);
      const resetters = nodes.filter(
        (node) =>
          mover &&
          node.fn !== mover.fn &&
          isAllLiteral(node) &&
          next(graph, from).includes(node.name) &&
          !after(graph, from, node.name).has(from),
      );
      const resets = resetters.map(({ updates }) => {
        const { text, edits } = read(mover!.fn, name);
        return [...edits, ...writeAll(mover!.updates, name, `${text} + 1`), ...writeAll(updates, name, "0")];
      });
      return [[], ...resets].map((edits) => ({ about: from, adds: true, edits: [...limit, ...edits] }));
    });
  });
