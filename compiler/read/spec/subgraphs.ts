// Reads a graph that is inside a node.
import path from "node:path";
import { finding } from "../../diagnostics/messages.js";
import type { Mismatch } from "../../diagnostics/wording/state.js";
import type { Callee, Graph } from "../../graph/graph.js";
import { propertyType, spanOf, ts, type Type } from "../../typescript/index.js";
import { valueOfSymbol, type SpecValue, type Value } from "../evaluate/index.js";
import { readGraph, type GraphEnv, type ReadGraph } from "./graph.js";
import { valueNode, type Claim, type Part, type Reader } from "./reader.js";

/** How deep graphs from one factory may nest before it is taken to have no end. */
const DEEPEST = 32;

export function readChild(reader: Reader, value: Value, site: ts.Node, type: Part["type"], name: string): ReadGraph {
  const isInside = (spec: SpecValue): boolean =>
    reader.open.includes(spec) || reader.open.filter(({ node }) => node === spec.node).length >= DEEPEST;
  if ((value.kind === "unknown" && value.circular) || (value.kind === "spec" && isInside(value))) {
    reader.isCircular = true;
    reader.refuse(finding("not-static", spanOf(site), { kind: "recursive" }));
  }
  if (value.kind !== "spec") {
    if (propertyType(reader.ev.checker, type(), "getStateHistory")) reader.invalid(site, { kind: "compiled" });
    return reader.notStatic({ value, node: site, key: site, type }, "subgraph");
  }
  const home = ts.findAncestor(value.node, ts.isFunctionLike) ? undefined : exportOf(reader, value);
  return readGraph(reader, value, home?.name === "default" ? path.parse(home.file).name : name, type);
}

export function readSubgraph({ reader, typed, context }: GraphEnv, node: string, part: Part, claim: Claim): Graph {
  const { checker } = reader.ev;
  const { graph, typed: inner, context: needed } = readChild(reader, part.value, valueNode(part), part.type, node);
  const span = spanOf(part.node);
  if (context && needed && !checker.isTypeAssignableTo(context, needed))
    claim.suspect = finding("type-error", span, { kind: "context", node, needed: checker.typeToString(needed) });
  for (const [name, { field, holds, write }] of inner) {
    const outer = typed.get(name);
    const goesIn = graph.input?.includes(name) ?? true;
    const comesOut = graph.output?.some((one) => one.name === name) ?? true;
    const report = (mismatch: Mismatch): void =>
      reader.report(finding("reducer-type", span, { kind: "subgraph", field: name, mismatch }));
    const misfit = (from: Type | undefined, to: Type | undefined): boolean =>
      from !== undefined && to !== undefined && !checker.isTypeAssignableTo(from, to);
    const text = (type: Type | undefined): string => checker.typeToString(type!);
    if (!outer) {
      const isRequired = graph.input?.includes(name) && !field.hasInitial && !field.allowsUndefined;
      if (isRequired) report({ kind: "missing", node });
    } else if ((goesIn || comesOut) && outer.field.kind !== field.kind) {
      report({ kind: "combine", node, outer: outer.field.kind, inner: field.kind });
    } else if (goesIn && misfit(outer.holds, holds)) {
      report({ kind: "input", node, outer: text(outer.holds), inner: text(holds) });
    } else if (
      comesOut &&
      isWritten(graph, name) &&
      (misfit(write, outer.write) || (isWritten(graph, name, true) && misfit(holds, outer.holds)))
    ) {
      report({ kind: "output", node, outer: text(outer.write), inner: text(write) });
    }
  }
  return graph;
}

function isWritten(graph: Graph, field: string, byOverwrite = false): boolean {
  return graph.nodes.some(
    ({ outcomes, child }) =>
      outcomes.some(({ writes }) =>
        writes.some((write) => write.field === field && (write.overwrites || !byOverwrite)),
      ) ||
      (child !== undefined && isWritten(child, field, byOverwrite)),
  );
}

export function exportOf({ ev }: Reader, spec: SpecValue): Callee["exported"] {
  const { checker, sources } = ev;
  const homes = ts.findAncestor(spec.node, ts.isFunctionLike) ? sources.files : [spec.node.getSourceFile()];
  for (const file of homes) {
    const module = checker.getSymbolAtLocation(file);
    for (const exported of checker.exportsOf(module)) {
      const symbol = checker.targetOf(exported);
      if (valueOfSymbol(ev, symbol, file) === spec) return { file: file.fileName, name: exported.name };
    }
  }
  return undefined;
}
