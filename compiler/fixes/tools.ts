// Keeps the AI SDK from running a tool that a tool node must ask about.
import { uniqueBy } from "../graph/collections.js";
import { ts } from "../typescript/index.js";
import { partOf } from "./definition.js";
import { imported } from "./edits/imports.js";
import { valueOf, wrappingValue } from "./edits/lists.js";
import { nodeAt } from "./edits/text.js";
import { choice, type Fixer } from "./fixer.js";

/** The finding is at the tool, which several calls may be given. */
export const withholdExecute: Fixer<"unapproved-tool"> = (_found, { sources, alike }) => {
  const given = alike.map((one) => {
    const call = one.code === "unapproved-tool" && one.params.call ? nodeAt(sources, one.params.call) : undefined;
    const options = call && ts.isCallExpression(call) ? call.arguments[0] : undefined;
    const part = options && ts.isObjectLiteralExpression(options) ? partOf(sources, options, "tools") : undefined;
    return part === "none" ? undefined : valueOf(part);
  });
  if (!given.every((tools) => tools !== undefined)) return [];
  const edits = given.flatMap((tools) => {
    const { name, edits: needed } = imported(sources, "withoutExecute", "graphc/ai", tools);
    return [...needed, ...wrappingValue(tools, `${name}(`, ")")];
  });
  return choice(
    "Leave the tools for the tool node to run",
    uniqueBy(edits, (edit) => JSON.stringify(edit)),
  );
};
