// Lets the caller give a field that is read and that no node writes.
import { quote } from "../diagnostics/words.js";
import { ts } from "../typescript/index.js";
import { definitionOf, partOf } from "./definition.js";
import { appending, valueOf } from "./edits/lists.js";
import { stringLiteral } from "./edits/text.js";
import { choice, type Fixer } from "./fixer.js";

export const listInInput: Fixer<"read-before-write"> = (found, { sources, graph, analyses, trials }) => {
  const { field, reader } = found.params;
  // The input of a subgraph is its parent's to give, and a schema says for itself what it gives.
  if (!graph || graph !== analyses[0]?.graph || graph.hasInputSchema || reader.kind === "output") return [];
  const writes = graph.nodes.flatMap(({ outcomes }) => outcomes.flatMap((outcome) => outcome.writes));
  const definition = definitionOf(sources, graph);
  if (!definition || ts.findAncestor(definition, ts.isFunctionLike) || writes.some((one) => one.field === field))
    return [];
  const part = partOf(sources, definition, "input");
  const list = part === "none" ? undefined : valueOf(part);
  const name = stringLiteral(field, definition);
  const edits =
    part === "none"
      ? appending(definition, [`input: [${name}]`])
      : list && ts.isArrayLiteralExpression(list)
        ? appending(list, [name])
        : undefined;
  const input = [...(graph.input ?? []), field];
  if (!edits || !trials.mends(found, (one) => (one.span === graph.span ? { ...one, input } : one))) return [];
  return choice(part === "none" ? `Make ${quote(field)} the only input` : `List ${quote(field)} in \`input\``, edits);
};
