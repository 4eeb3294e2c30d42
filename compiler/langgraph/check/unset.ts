// Which reads of an unset channel are faults. A LangGraph caller may give any channel, so most of them are not.
import path from "node:path";
import { isRelative } from "../../check/model/abstract.js";
import type { Analysis } from "../../check/index.js";
import type { EarlyRead } from "../../check/model/data-flow.js";
import { place, RUN } from "../../check/model/places.js";
import { uniqueBy } from "../../graph/collections.js";
import type { Graph, Write } from "../../graph/graph.js";
import { finding, type LangGraphFinding } from "./messages.js";
import { isKept, writesIn } from "../read/model.js";

/** `handedIn` are the channels that one of the `parents` has too. Without `knowsOrder`, only the nodes are all known. */
export function checkUnset(
  { graph, flow, dataFlow }: Analysis,
  handedIn: ReadonlySet<string>,
  parents: readonly Graph[],
  texts: ReadonlyMap<string, string>,
  knowsOrder = true,
): LangGraphFinding[] {
  const writes = graph.nodes.flatMap(writesIn);
  const writesOf = (name: string): Write[] => writes.filter(({ field }) => field === name);
  const isCounter = (name: string): boolean =>
    graph.fields.some((field) => field.name === name && field.numeric && field.combine === "replace") &&
    writesOf(name).some(({ transfers }) => transfers.some(isRelative));
  const isFault = ({ field, sure, reader }: EarlyRead): boolean => {
    if (handedIn.has(field) || reader.kind === "output") return false;
    const isSet = writesOf(field).some(starts);
    const isPrivate = graph.input !== undefined && !graph.input.includes(field);
    if (isCounter(field) && (sure || !isSet)) return isPrivate || !isGiven(graph, field, writes, texts);
    return isPrivate && (sure || writesOf(field).length === 0);
  };
  // Neither a type that allows `undefined` nor a parent helps a counter that nothing starts.
  const isNeverStarted = (name: string): boolean =>
    isCounter(name) &&
    [graph, ...parents].every((one) => {
      const own = one.nodes.filter(({ child }) => child !== graph).flatMap(writesIn);
      const hasInitial = one.fields.some((field) => field.name === name && field.hasInitial);
      const isSet = own.some((write) => write.field === name && starts(write));
      return !hasInitial && !isSet && !isGiven(one, name, [...writes, ...own], texts);
    });
  const unstarted = flow.liveNodes().flatMap((index) => {
    const { name, body } = flow.nodes[index]!;
    const reader = { kind: "node", node: name } as const;
    return body.reads
      .filter(({ field }) => isNeverStarted(field))
      .map((read): EarlyRead => ({ ...read, sure: false, reader, path: flow.pathTo(place(index, RUN)) }));
  });
  const faults = knowsOrder ? dataFlow.earlyReads.filter(isFault) : [];
  const others = unstarted.filter((read) => !faults.some(({ field }) => field === read.field));
  return uniqueBy([...faults, ...others], ({ field }) => field).map(({ field, reader, path, ...read }) => {
    const isInput = graph.input?.includes(field) ?? true;
    const sure = read.sure && !isInput;
    return finding("read-before-write", read.span, { field, reader, path, sure, isInput, isCounter: isCounter(field) });
  });
}

function starts({ transfers, guessed }: Write): boolean {
  return !guessed && !transfers.every((transfer) => isRelative(transfer) || isKept(transfer));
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
  // A caller may take its input from a helper in a file that it imports.
  const ofCallers = [...near].map((file) => texts.get(file) ?? "").join("\n");
  const imported = new Set(
    [...ofCallers.matchAll(/\/([\w.-]+?)(?:\/index)?(?:\.[cm]?[jt]sx?)?["']/g)].map(([, name]) => name),
  );
  for (const [file, text] of texts)
    if (imported.has(stem(file)) && /initial\w*(state|input)/i.test(text)) near.add(file);
  const start = new RegExp(String.raw`\b${field.replace(/\W/g, ".")}["']?\s*[:=]\s*(-?\d|[^,;]*(\?\?|\|\|)\s*\d)`);
  const isWrite = (file: string, line: number): boolean =>
    writes.some(({ span }) => span.file === file && span.line === line);
  const mayStart = (file: string): boolean =>
    file === graph.span.file || /\.(invoke|stream\w*|batch)\(|initial/i.test(texts.get(file) ?? "");
  return [...near]
    .filter(mayStart)
    .some((file) => (texts.get(file) ?? "").split("\n").some((line, at) => start.test(line) && !isWrite(file, at + 1)));
}
