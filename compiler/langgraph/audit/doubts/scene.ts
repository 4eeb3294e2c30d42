// What a doubt may look at: one graph, its source, and the project around it.
import path from "node:path";
import type { Span } from "../../../graph/graph.js";
import { spanOf, ts } from "../../../typescript/index.js";
import type { LangGraphAnalysis } from "../../check/analyse.js";
import type { ProjectEvaluator } from "../../read/evaluator.js";
import { callsOf, type Argument, type Builder, type LangGraphNode } from "../../read/model.js";
import { importsOf } from "../files.js";

export interface Scene extends LangGraphAnalysis {
  builder: Builder;
  ev: ProjectEvaluator;
  /** The text of each source file. */
  texts: ReadonlyMap<string, string>;
  /** Whether all of the graph's nodes and edges are known. */
  isWhole: boolean;
  /** The channels of the graphs that have this one as a node. */
  handedIn: ReadonlySet<string>;
}

/** Why the code may well mean what it does. Nothing if the finding stands. */
export type Doubt = string | undefined;

/** The smallest piece of syntax that holds all of a span. */
export function syntaxAt({ ev }: Scene, span: Span): ts.Node | undefined {
  const holds = (node: ts.Node): boolean => {
    const { line, column, endLine, endColumn } = spanOf(node);
    return (
      (line - span.line || column - span.column) <= 0 && (endLine - span.endLine || endColumn - span.endColumn) >= 0
    );
  };
  const within = (node: ts.Node): ts.Node => {
    const inner = node.forEachChild((child) => (holds(child) ? child : undefined));
    return inner ? within(inner) : node;
  };
  const file = ev.sources.program.getSourceFile(path.resolve(span.file));
  return file && within(file);
}

export function nodeNamed({ graph }: Scene, name: string): LangGraphNode | undefined {
  return graph.nodes.find((node) => node.name === name);
}

/** The function of a node, or of each node. */
export function actionsOf({ builder }: Scene, name?: string): ts.Node[] {
  return callsOf(builder, "node").flatMap((call) =>
    (name ?? call.name.text) === call.name.text ? codeOf(call.action) : [],
  );
}

/** The routers after a node, or all of them. */
export function routersOf({ builder }: Scene, from?: string): ts.Node[] {
  return callsOf(builder, "router").flatMap((call) =>
    (from ?? call.from.text) === call.from.text ? codeOf(call.router) : [],
  );
}

function codeOf({ value, syntax }: Argument): ts.Node {
  return value.kind === "function" ? value.node : syntax;
}

/** Whether a router, or a node other than `apartFrom`, reads a channel. */
export function isRead({ graph }: Scene, field: string, apartFrom?: string): boolean {
  return (
    graph.nodes.some(({ name, uses }) => name !== apartFrom && uses?.includes(field)) ||
    graph.leaving!.some(({ edge }) => edge.uses?.includes(field))
  );
}

export const FAILURE = /\b(errors?|err|fail\w*|abort\w*|cancel\w*|reject\w*|invalid|blocked)\b/;

/** The words of a name or of some code, in lower case and apart. */
export function wordsOf(text: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
}

const RUNS_GRAPH = /(graph|workflow|app|agent)\.(invoke|stream\w*)\(\s*\{[^;]{0,1000}/gi;

/** The start of what each caller in the graph's file, or in one that imports it, is seen to give for a key. It is empty for a shorthand. */
export function inputsOf({ graph, texts }: Scene, key: string): string[] {
  const entry = new RegExp(String.raw`[{,\n]\s*["']?${key.replace(/\W/g, ".")}["']?\s*(?::\s*([^]{1,20})|[,}])`, "g");
  return importsOf(texts, [graph.span.file])
    .flatMap((file) => texts.get(file)!.match(RUNS_GRAPH) ?? [])
    .flatMap((call) => [...call.matchAll(entry)].map(([, value = ""]) => value));
}
