// Faults in what a node returns or does.
import { Node, SyntaxKind } from "ts-morph";
import { addEntry, insert, prepend, quoted, read, remove, rename, wrap } from "../edits.js";
import {
  APPENDS,
  editable,
  filledLists,
  isOrdinary,
  live,
  misspelt,
  nodeNamed,
  soleEdges,
  writeAll,
  writesOf,
  gotosOf,
  type Planter,
} from "../places.js";
import { END, entriesOf, results, stateName, within } from "../syntax.js";

/** A key of an update is misspelt. */
export const unknownField: Planter = (graph) =>
  editable(graph)
    .flatMap(writesOf)
    .map((entry) => ({ about: misspelt(entry.key), edits: [rename(entry, misspelt(entry.key))] }));

/** A node with an edge to another tries to end the run with a `Command`. */
export const gotoAndEdge: Planter = (graph) =>
  soleEdges(graph)
    .filter(({ to }) => to !== END)
    .flatMap(({ from }) => {
      const { fn, updates = [] } = nodeNamed(graph, from) ?? {};
      return updates
        .filter((update) => results(fn!).includes(update))
        .map((update) => ({ about: from, edits: wrap(update, "new Command({ goto: END, update: ", " })") }));
    });

/** A node returns a list that it was given, by `...state` or with one more item. */
export const stateEcho: Planter = (graph) =>
  editable(graph)
    .filter(({ name }) => isOrdinary(graph, name))
    .flatMap((node) =>
      filledLists(graph, node).flatMap((list) =>
        node.updates.flatMap((update) => {
          const [state, { text, edits }] = [stateName(node.fn), read(node.fn, list.about)];
          const written = entriesOf(update).find(({ key }) => key === list.about);
          const ways = written
            ? [written.name === written.value ? [] : [...edits, ...wrap(written.value, `${text}.concat(`, ")")]]
            : [
                [...edits, addEntry(update, `${list.about}: [...${text}, "again"]`)],
                state ? [insert(update, update.getStart() + 1, `...${state}, `)] : [],
              ];
          return ways.filter((way) => way.length > 0).map((way) => ({ ...list, edits: [...list.edits, ...way] }));
        }),
      ),
    );

/** A node becomes a subgraph with the same state, which hands back a list that it was given. */
export const subgraphEcho: Planter = (graph) =>
  live(graph, graph.nodes)
    .filter((node) => isOrdinary(graph, node.name) && gotosOf(node).length === 0)
    .flatMap((node) => {
      const state = graph.state.schema;
      const action = node.call.getArguments()[1]!;
      // A new field must reach both graphs, so it cannot be written in the builder's own argument.
      const isShared = (list: ReturnType<typeof filledLists>[number]): boolean =>
        !list.edits.some(({ file, start }) => file === state.getSourceFile() && state.containsRange(start, start));
      const before = `new StateGraph(${state.getText().replace(/\s*(\/\/.*)?\n\s*/g, " ")}).addNode("inner", `;
      const edits = wrap(action, before, `).addEdge(START, "inner").compile()`);
      return filledLists(graph, node)
        .filter(isShared)
        .map((list) => ({ ...list, about: node.name, edits: [...list.edits, ...edits] }));
    });

/** A write is taken out of an update, and assigned to the state instead. */
export const stateMutation: Planter = (graph) =>
  editable(graph).flatMap(({ fn, updates }) =>
    updates.flatMap((update) => {
      const [state, statement] = [stateName(fn), update.getParent()];
      if (!state || !Node.isReturnStatement(statement) || update.getProperties().some(Node.isSpreadAssignment))
        return [];
      return entriesOf(update)
        .filter(({ key, value }) => !value.getText().includes("\n") && value.getText() !== `${state}.${key}`)
        .map(({ key, value, property }) => ({
          about: key,
          edits: [
            ...wrap(
              statement,
              `{ ${state}${/^\w+$/.test(key) ? `.${key}` : `[${quoted(key)}]`} = ${value.getText()}; `,
              " }",
            ),
            remove(property),
          ],
        }));
    }),
  );

/** A bare `messages: []` is how people write "no new message", and is no fault. So there the plant says what it means. */
const cleared = (list: string): string => (list === "messages" ? "[] /* clear the history */" : "[]");

/** A node that has no other use for a list writes `[]` to clear it, wherever it returns. */
export const noOpWrite: Planter = (graph) =>
  editable(graph).flatMap((node) =>
    filledLists(graph, node)
      .filter(({ about }) => !writesOf(node).some(({ key }) => key === about))
      .map((list) => ({ ...list, edits: [...list.edits, ...writeAll(node.updates, list.about, cleared(list.about))] })),
  );

/** The same on one path of several. A new list has a reducer that drops repeats. */
export const clearsOnOnePath: Planter = (graph) =>
  editable(graph)
    .filter(({ fn }) => results(fn).length > 1)
    .flatMap((node) =>
      filledLists(graph, node, { ...APPENDS, reducer: "(a, b) => [...new Set([...(a ?? []), ...(b ?? [])])]" })
        .filter(({ about }) => !writesOf(node).some(({ key }) => key === about))
        .flatMap((list) =>
          node.updates.map((update) => ({
            ...list,
            edits: [...list.edits, addEntry(update, `${list.about}: ${cleared(list.about)}`)],
          })),
        ),
    );

/** A node counts in a field that has no default, and that no caller knows of. */
export const readBeforeWrite: Planter = (graph) => {
  const field = graph.state.add?.("timesSeen", { type: "number" });
  return (field ? editable(graph) : [])
    .filter(({ name }) => isOrdinary(graph, name))
    .map(({ fn, updates }) => {
      const { text, edits } = read(fn, "timesSeen");
      return {
        about: "timesSeen",
        adds: true,
        edits: [...field!, ...edits, ...writeAll(updates, "timesSeen", `${text} + 1`)],
      };
    });
};

/** A node that pauses is put in a `try`, or a pause is put in a `try` that swallows errors. Failing both, both are added. */
export const caughtInterrupt: Planter = (graph) =>
  live(graph, graph.nodes).flatMap(({ name, fn }) => {
    const body = fn?.getBody();
    if (!fn || !Node.isBlock(body)) return [];
    const [ask, swallow] = [`interrupt("Go on?");`, "} catch { return {}; }"];
    const close = insert(body, body.getEnd() - 1, swallow);
    const tries = within(fn, SyntaxKind.TryStatement);
    if (within(fn, SyntaxKind.CallExpression).some((call) => call.getExpression().getText() === "interrupt"))
      return tries.length > 0 ? [] : { about: name, edits: [...prepend(fn, "try {"), close] };
    const blocks = tries
      .filter((one) => one.getCatchClause()?.getDescendantsOfKind(SyntaxKind.ThrowStatement).length === 0)
      .map((one) => one.getTryBlock());
    return [
      ...blocks.map((block) => ({ about: name, edits: [insert(block, block.getStart() + 1, ask)] })),
      { about: name, adds: true, edits: [...prepend(fn, `try { ${ask}`), close] },
    ];
  });
