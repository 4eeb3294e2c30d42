// Faults in how the nodes are wired.
import type { Node } from "ts-morph";
import { insert, quoted, remove, replace, type Edit } from "../edits.js";
import {
  after,
  editable,
  isAllLiteral,
  isOrdinary,
  live,
  loopAt,
  misspelt,
  next,
  nodeNamed,
  recall,
  soleEdges,
  writeAll,
  writesOf,
  type Plant,
  type Planter,
} from "../places.js";
import type { Sketch, SketchEdge } from "../sketch.js";
import { END, entriesOf, nameOf, results, START, stateName } from "../syntax.js";

const targetOf = ({ call }: SketchEdge): Node => call.getArguments().at(-1)!;
const alsoTo = ({ from, call }: SketchEdge, to: string): Edit =>
  insert(call, call.getEnd(), `.addEdge(${quoted(from)}, ${quoted(to)})`);
const misspell = (at: Node): Plant => ({
  about: misspelt(nameOf(at)!),
  edits: [replace(at, quoted(misspelt(nameOf(at)!)))],
});

/** Two sole edges in a row, through an ordinary node. */
export function chains(graph: Sketch): [SketchEdge, SketchEdge][] {
  const edges = soleEdges(graph);
  return edges.flatMap((first) =>
    edges
      .filter(({ from, to }) => from === first.to && to !== first.from && to !== from && isOrdinary(graph, from))
      .map((second): [SketchEdge, SketchEdge] => [first, second]),
  );
}

/** Whether nothing but one edge or router leads to a node. That is known only of a graph that was read whole. */
function hasOneWayIn(graph: Sketch, name: string): boolean {
  const sources = [START, ...graph.nodes.map((node) => node.name)];
  return graph.isWhole && sources.flatMap((from) => next(graph, from)).filter((to) => to === name).length === 1;
}

/** The target of an edge, of a row of a path map, of a router with no map, or of a `goto` is misspelt. */
export const unknownNode: Planter = (graph) =>
  [
    ...live(graph, graph.edges)
      .filter(({ to }) => to !== END)
      .map(targetOf),
    ...live(graph, graph.routers).flatMap(({ rows, labels }) =>
      rows
        ? rows
            .filter(({ row, target }) => row !== target && row.getText() !== target.getText())
            .map(({ target }) => target)
        : labels.map(({ at }) => at),
    ),
    ...live(graph, graph.nodes).flatMap(({ gotos }) =>
      gotos.filter((at) => at.getParent()?.getText() !== at.getText()),
    ),
  ]
    .filter((at) => nodeNamed(graph, nameOf(at)))
    .map(misspell);

/** A label that a router returns is misspelt, or its row is left out of the path map. */
export const routeMismatch: Planter = (graph) =>
  live(graph, graph.routers).flatMap(({ rows = [], labels }) =>
    labels.flatMap(({ label, at }) => {
      const row = rows.find((one) => one.label === label)?.row;
      return row && label !== END ? [misspell(at), { about: label, edits: [remove(row)] }] : [];
    }),
  );

/** An edge skips a node, or a router returns another label in the place of the only one that leads to it. */
export const unreachableNode: Planter = (graph) => [
  ...chains(graph)
    .filter(([first]) => hasOneWayIn(graph, first.to))
    .map(([first, second]) => ({ about: first.to, edits: [replace(targetOf(first), quoted(second.to))] })),
  ...live(graph, graph.routers).flatMap(({ fn, rows, labels, targets }) =>
    targets
      .filter((to) => nodeNamed(graph, to) && hasOneWayIn(graph, to) && fn && results(fn).length === labels.length)
      .flatMap((to) => {
        const leads = labels.filter(({ label }) => (rows?.find((row) => row.label === label)?.to ?? label) === to);
        const other = labels.find((one) => !leads.includes(one));
        return other ? { about: to, edits: leads.map(({ at }) => replace(at, quoted(other.label))) } : [];
      }),
  ),
];

/** An edge is added that skips a node, beside the way through it. */
export const runsTwice: Planter = (graph) =>
  chains(graph)
    .filter(([, { to }]) => isOrdinary(graph, to))
    .map(([first, { to }]) => ({ about: to, loop: loopAt(graph, to), edits: [alsoTo(first, to)] }));

/** An edge is added that starts a second node, and both always write a field with no reducer. */
export const writeConflict: Planter = (graph) => {
  const nodes = editable(graph).filter((node) => isOrdinary(graph, node.name) && isAllLiteral(node));
  const added = graph.state.add?.("lastRun", { type: "string" });
  return soleEdges(graph).flatMap((edge) => {
    const one = nodes.find(({ name }) => name === edge.to);
    return nodes
      .filter(({ name, fn }) => one && fn !== one.fn && name !== edge.from)
      .flatMap((other): Plant[] => {
        const updates = [...one!.updates, ...other.updates];
        const isWritten = (name: string): boolean =>
          updates.every((update) => entriesOf(update).some(({ key }) => key === name));
        const shared = graph.state.fields.filter(({ name, kind }) => kind === "plain" && isWritten(name));
        const fork = alsoTo(edge, other.name);
        return [
          ...shared.map(({ name }) => ({ about: name, edits: [fork] })),
          ...(added
            ? [
                {
                  about: "lastRun",
                  adds: true,
                  edits: [fork, ...added, ...writeAll(updates, "lastRun", "String(Date.now())")],
                },
              ]
            : []),
        ];
      });
  });
};

/** An edge is made to wait for a node that a router may skip. Where that node has an edge to the same place, the two become one. */
export const starvedJoin: Planter = (graph) => {
  const edges = soleEdges(graph);
  const choices = live(graph, graph.routers).filter(({ fn, labels }) => fn && results(fn).length === labels.length);
  const plants = edges.flatMap((edge) =>
    choices.flatMap(({ from, targets }) =>
      targets
        .filter(
          (other) =>
            ![edge.from, edge.to, from].includes(other) && isOrdinary(graph, other) && isOrdinary(graph, edge.to),
        )
        .filter((other) => after(graph, from, other).has(edge.from) && after(graph, START, other).has(edge.from))
        .filter((other) => after(graph, START, edge.from).has(other))
        // LangGraph wants the nodes of a join to be added before it.
        .filter((other) =>
          [other, edge.from, edge.to].every(
            (name) => (nodeNamed(graph, name)?.call.getEnd() ?? Infinity) < edge.call.getEnd(),
          ),
        )
        .map((other) => {
          const join = `addEdge([${quoted(edge.from)}, ${quoted(other)}], ${quoted(edge.to)})`;
          const twin = edges.find((one) => one.from === other && one.to === edge.to);
          return {
            twin,
            about: edge.to,
            edits: [recall(edge.call, join), ...(twin ? [replace(targetOf(twin), "END")] : [])],
          };
        }),
    ),
  );
  return plants.some(({ twin }) => twin) ? plants.filter(({ twin }) => twin) : plants;
};

/** A sole edge becomes a router that returns a new field, which its node sets to `label`. */
function throughField(
  graph: Sketch,
  edge: SketchEdge,
  rows: string[],
  label: (at: number) => string,
): Edit[] | undefined {
  const node = nodeNamed(graph, edge.from);
  const added = graph.state.add?.("goesTo", { type: "string" });
  if (!added || !node || !isAllLiteral(node)) return undefined;
  const map = JSON.stringify([...new Set([...rows, END])]);
  return [
    ...added,
    ...node.updates.flatMap((update, at) => writeAll([update], "goesTo", quoted(label(at)))),
    recall(edge.call, `addConditionalEdges(${quoted(edge.from)}, (s) => s.goesTo ?? END, ${map})`),
  ];
}

/** A node writes a misspelt label to the field that its router returns. */
export const labelThroughField: Planter = (graph) => [
  ...live(graph, graph.routers).flatMap(({ from, fn, rows = [] }) => {
    const returned = fn ? results(fn).map((result) => result.getText().split(/ (\?\?|\|\|) /)[0]) : [];
    const node = nodeNamed(graph, from);
    return (node && returned.length === 1 ? writesOf(node) : [])
      .filter(({ key, name, value }) => returned[0] === `${stateName(fn!)}.${key}` && name !== value)
      .filter(({ value }) => rows.some(({ label }) => label === nameOf(value)))
      .map(({ value }) => misspell(value));
  }),
  ...soleEdges(graph).flatMap((edge) => {
    const last = (nodeNamed(graph, edge.from)?.updates.length ?? 0) - 1;
    const edits = throughField(graph, edge, [edge.to], (at) => (at === last ? misspelt(edge.to) : edge.to));
    return edits && edge.to !== END ? { about: misspelt(edge.to), adds: true, edits } : [];
  }),
];

/** A path map has a node and the one after it, and the field that the router returns only ever names the second. */
export const neverSelected: Planter = (graph) =>
  chains(graph)
    .filter(([first]) => hasOneWayIn(graph, first.to))
    .flatMap(([first, second]) => {
      const edits = throughField(graph, first, [first.to, second.to], () => second.to);
      return edits ? { about: first.to, adds: true, edits } : [];
    });
