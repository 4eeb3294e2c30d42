// Which reads of an unset channel are faults. A LangGraph caller may give any channel, so most of them are not.
import path from "node:path";
import { isRelative } from "../../check/model/abstract.js";
import type { Analysis } from "../../check/index.js";
import { checkReads, type EarlyRead } from "../../check/reads.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/words.js";
import type { Graph, Write } from "../../graph/graph.js";

/** `handedIn` are the channels that a parent graph has too. */
export function checkUnset(
  { graph, dataFlow }: Analysis,
  handedIn: ReadonlySet<string>,
  texts: ReadonlyMap<string, string>,
): Diagnostic[] {
  const writes = graph.nodes.flatMap(({ outcomes }) => outcomes.flatMap((outcome) => outcome.writes));
  const writesOf = (name: string): Write[] => writes.filter(({ field }) => field === name);
  const isCounter = (name: string): boolean =>
    graph.fields.some((field) => field.name === name && field.numeric && field.combine === "replace") &&
    writesOf(name).some(({ effects }) => effects.some(isRelative));
  const isFault = ({ field, sure, reader }: EarlyRead): boolean => {
    if (handedIn.has(field) || reader === "`output`") return false;
    const isSet = writesOf(field).some(({ effects, guessed }) => !guessed && !effects.every(isRelative));
    const isPrivate = graph.input !== undefined && !graph.input.includes(field);
    if (isCounter(field) && (sure || !isSet)) return isPrivate || !isGiven(graph, field, writes, texts);
    return isPrivate && (sure || writesOf(field).length === 0);
  };
  return dataFlow.earlyReads.filter(isFault).flatMap((read, index, all) => {
    if (all.findIndex(({ field }) => field === read.field) < index) return [];
    const name = quote(read.field);
    const canBeGiven = graph.input?.includes(read.field) ?? true;
    return checkReads([{ ...read, sure: read.sure && !canBeGiven }]).map((found) => ({
      ...found,
      notes: [
        canBeGiven
          ? `${name} has no default, so it is undefined unless the caller passes it`
          : `${name} has no default, and is not in the input schema`,
        ...(isCounter(read.field)
          ? ["counting on from undefined gives NaN, and every comparison with NaN is false"]
          : []),
      ],
      help: `give ${name} a default; in an Annotation that takes a reducer too: { reducer: (_, next) => next, default: () => … }`,
    }));
  });
}

/** Whether code near a graph, apart from its nodes, starts a counter at some number. */
function isGiven(graph: Graph, field: string, writes: readonly Write[], texts: ReadonlyMap<string, string>): boolean {
  const stem = (file: string): string => {
    const { name, dir } = path.parse(file);
    return name === "index" ? path.basename(dir) : name;
  };
  const near = new Set([graph.span.file, ...graph.fields.map(({ span }) => span.file)]);
  for (let level = 0; level < 2; level++) {
    const imports = new RegExp(
      `/(${[...near].map((file) => stem(file).replace(/\W/g, ".")).join("|")})(/index)?(\\.\\w+)?["']`,
    );
    for (const [file, text] of texts) if (imports.test(text)) near.add(file);
  }
  const start = new RegExp(String.raw`\b${field.replace(/\W/g, ".")}["']?\s*[:=]\s*(-?\d|[^,;]*(\?\?|\|\|)\s*\d)`);
  const isWrite = (file: string, line: number): boolean =>
    writes.some(({ span }) => span.file === file && span.line === line);
  const starts = (file: string): boolean =>
    file === graph.span.file || /\.(invoke|stream\w*|batch)\(|initial/i.test(texts.get(file) ?? "");
  return [...near]
    .filter(starts)
    .some((file) => (texts.get(file) ?? "").split("\n").some((line, at) => start.test(line) && !isWrite(file, at + 1)));
}
