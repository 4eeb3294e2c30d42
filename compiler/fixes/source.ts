// Fixes of a spec's form: its keys, imports, exports and comments.
import type { Fix } from "../diagnostics/diagnostic.js";
import { CODES } from "../diagnostics/messages.js";
import { allNearest, quote } from "../diagnostics/words.js";
import type { Span } from "../graph/graph.js";
import { spanIn, ts, type Sources } from "../typescript/index.js";
import { forUnused, imported, isGraphcs } from "./edits/imports.js";
import { appending, entryNamedBy, keyOf, valueOf, wrappingValue } from "./edits/lists.js";
import { deletion, fileOf, insertion, lineBreakOf, nodeAt, replacement, statementEndOf } from "./edits/text.js";
import { choice, safeIf, type Fixer } from "./fixer.js";
import { isSlip, respelling, respellRead } from "./names.js";

const AGENT_CALLS = 10;
const TOOL_RESULT = ["content", "update", "goto"];

export const mendTypeError: Fixer<"type-error"> = (found, { sources }) => {
  const { params } = found;
  const node = nodeAt(sources, found);
  const ofKey = (name: string, keys: readonly string[]): Fix[] =>
    safeIf(isSlip(name, keys), respelling(sources, found, name, keys));
  switch (params.kind) {
    case "unknown-key":
      return params.name === "max" && params.keys.includes("limit")
        ? maxAsLimit(node)
        : ofKey(params.name, params.keys);
    case "tool-result":
      return ofKey(params.key, TOOL_RESULT);
    // Which tool waits for a person is the user's to say.
    case "approve-name":
      return respelling(sources, found, params.name, params.tools);
    case "agent-limit":
      return limitAgent(node);
    case "goto-target":
      return withoutGoto(sources, node);
    case "invalid":
      return params.part === "spec-as-node" ? asSubgraph(node) : [];
    case "typescript":
      return params.text.startsWith("Cannot find name") ? importName(sources, found) : respellRead(sources, found);
    default:
      return [];
  }
};

function maxAsLimit(key: ts.Node | undefined): Fix[] {
  const entry = entryNamedBy(key);
  const others = entry && ts.isPropertyAssignment(entry) ? entry.parent.properties.map(keyOf) : [undefined];
  if (others.some((one) => one === undefined || ["limit", "else", "per"].includes(one))) return [];
  return choice('change it to "limit"', [replacement(key!, "limit")]);
}

function limitAgent(callee: ts.Node | undefined): Fix[] {
  const options = callee && ts.isCallExpression(callee.parent) ? callee.parent.arguments.at(-1) : undefined;
  if (!options || !ts.isObjectLiteralExpression(options) || options.properties.map(keyOf).includes("limit")) return [];
  return choice(`Limit the agent to ${AGENT_CALLS} model calls`, appending(options, [`limit: ${AGENT_CALLS}`]));
}

/** Only in a router that is written as its edge, since a helper's `goto` may serve a node too. */
function withoutGoto(sources: Sources, call: ts.Node | undefined): Fix[] {
  if (!call || !ts.isCallExpression(call) || call.arguments.length !== 1) return [];
  const router = ts.findAncestor(call, ts.isFunctionLike);
  const graph = router && ts.findAncestor(router.parent, (at) => ts.isCallExpression(at) || ts.isFunctionLike(at));
  const target = call.arguments[0]!;
  if (!graph || !ts.isCallExpression(graph) || !isGraphcs(sources, graph.expression)) return [];
  const edits = [deletion(call, call.getStart(), target.getStart()), deletion(call, target.end, call.end)];
  const isSimple = !ts.isConditionalExpression(target) || !ts.isExpression(call.parent) || call.parent === router;
  return isSimple ? choice("Return the target itself", edits, forUnused(sources, call.expression)) : [];
}

function asSubgraph(node: ts.Node | undefined): Fix[] {
  const entry = node && ts.findAncestor(node, ts.isObjectLiteralElement);
  const value = valueOf(entry);
  if (!value || value.end !== node!.end || keyOf(entry!) === "each") return [];
  if (keyOf(entry!) !== "run") return choice("Make it a subgraph", wrappingValue(value, "{ graph: ", " }"));
  return ts.isPropertyAssignment(entry!) ? choice('change "run" to "graph"', [replacement(entry.name, "graph")]) : [];
}

/** One of graphc's own names, in a file that imports others. */
function importName(sources: Sources, span: Span): Fix[] {
  const node = nodeAt(sources, span);
  if (!node || !ts.isIdentifier(node)) return [];
  const module = sources.importsOf(node.getSourceFile()).find(({ specifier }) => specifier === "graphc")?.module;
  const names = sources.checker.exportsOf(module && sources.checker.getSymbolAtLocation(module));
  // A lone `state` or `value` is more likely a variable that was never declared.
  const isMeant = node.text === "END" || (ts.isCallExpression(node.parent) && node.parent.expression === node);
  if (!isMeant || !names.some(({ name }) => name === node.text)) return [];
  const { name, edits } = imported(sources, node.text, "graphc", node);
  if (name !== node.text || edits.length === 0) return [];
  return safeIf(["END", "goto", "overwrite"].includes(name), choice(`Import ${name} from "graphc"`, edits));
}

export const exportAsDefault: Fixer<"no-default-export"> = ({ params: { name } }, { sources: { files } }) => {
  const file = files[0]!;
  const lineBreak = lineBreakOf(file);
  const gap = /[\r\n]$/.test(file.text) ? lineBreak : lineBreak + lineBreak;
  const statement = `${gap}export default ${name}${statementEndOf(file)}${lineBreak}`;
  return choice(`Make ${quote(name)} the default export`, [insertion(file, file.text.length, statement)]);
};

/** It is not safe, since the comment then silences a warning. */
export const respellIgnore: Fixer<"bad-ignore"> = (found, { sources }) => {
  const { code } = found.params;
  const file = fileOf(sources, found);
  const [meant, rival] = code === undefined ? [] : allNearest(code, CODES);
  if (!file || meant === undefined || rival !== undefined) return [];
  const comment = file.getPositionOfLineAndCharacter(found.line - 1, found.column - 1);
  const at = file.text.indexOf(code!, file.text.indexOf("graphc-ignore", comment) + "graphc-ignore".length);
  return choice(`change it to ${quote(meant)}`, [{ ...spanIn(file, at, at + code!.length), text: meant }]);
};
