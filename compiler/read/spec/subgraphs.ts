// Reads a graph that is inside a node.
import path from "node:path";
import { ts } from "ts-morph";
import { diagnose } from "../../diagnostics/messages.js";
import { quote } from "../../diagnostics/words.js";
import type { Callee, Graph } from "../../graph/graph.js";
import { valueOfSymbol } from "../evaluate/scope.js";
import type { SpecValue, Value } from "../evaluate/values.js";
import { spanOf } from "../../typescript/sources.js";
import { propertyType } from "../../typescript/types.js";
import { readGraph, type GraphReading, type ReadGraph } from "./graph.js";
import { valueNode, type Claim, type Part, type Reader } from "./reader.js";

/** How deep graphs from one factory may nest before it is taken to have no end. */
const DEEPEST = 32;

export function readChild(reader: Reader, value: Value, site: ts.Node, type: Part["type"], name: string): ReadGraph {
  const isInside = (spec: SpecValue): boolean =>
    reader.open.includes(spec) || reader.open.filter(({ node }) => node === spec.node).length >= DEEPEST;
  if ((value.kind === "unknown" && value.circular) || (value.kind === "spec" && isInside(value))) {
    reader.isCircular = true;
    const help =
      "a graph cannot be its own subgraph, since its cost would have no bound; write the repetition as a loop with a limit";
    reader.refuse(diagnose("not-static", spanOf(site), { problem: "this graph contains itself", help }));
  }
  if (value.kind !== "spec") {
    if (propertyType(reader.ev.checker, type(), "getStateHistory")) {
      const help = "import the spec that it was built from";
      reader.refuse(diagnose("type-error", spanOf(site), { text: "this is a compiled graph, and not a spec", help }));
    }
    return reader.notStatic({ value, node: site, key: site, type }, "a subgraph", "give a spec, made by S.graph()");
  }
  const home = ts.findAncestor(value.node, ts.isFunctionLike) ? undefined : exportOf(reader, value);
  return readGraph(reader, value, home?.name === "default" ? path.parse(home.file).name : name, type);
}

export function readSubgraph({ reader, typed, context }: GraphReading, node: string, part: Part, claim: Claim): Graph {
  const { checker } = reader.ev;
  const { graph, typed: inner, context: needed } = readChild(reader, part.value, valueNode(part), part.type, node);
  const span = spanOf(part.node);
  if (context && needed && !checker.isTypeAssignableTo(context, needed)) {
    claim.suspect = diagnose("type-error", span, {
      text: `the subgraph ${quote(node)} needs the context ${checker.typeToString(needed)}, which this graph's does not fit`,
      help: "a subgraph runs with its parent's context: add what it needs to .context<…>() here",
    });
  }
  for (const [name, { field, holds, write }] of inner) {
    const outer = typed.get(name);
    const goesIn = graph.input?.includes(name) ?? true;
    const comesOut = graph.output?.some((one) => one.name === name) ?? true;
    const report = (problem: string): void => {
      const help = "declare the field once and spread it into both states, or use run.call and map the values yourself";
      reader.report(diagnose("reducer-type", span, { field: name, problem, help }));
    };
    const misfit = (from: ts.Type | undefined, to: ts.Type | undefined): boolean =>
      from !== undefined && to !== undefined && !checker.isTypeAssignableTo(from, to);
    const text = (type: ts.Type | undefined): string => checker.typeToString(type!);
    if (!outer) {
      const isRequired = graph.input?.includes(name) && !field.hasInitial && !field.allowsUndefined;
      if (isRequired) report(`is required by the subgraph ${quote(node)}, and this graph has no such field`);
    } else if ((goesIn || comesOut) && outer.field.kind !== field.kind) {
      report(`is ${outer.field.kind}() here and ${field.kind}() in the subgraph ${quote(node)}`);
    } else if (goesIn && misfit(outer.holds, holds)) {
      report(`holds ${text(outer.holds)}, which does not fit ${text(holds)} in the subgraph ${quote(node)}`);
    } else if (
      comesOut &&
      isWritten(graph, name) &&
      (misfit(write, outer.write) || (isWritten(graph, name, true) && misfit(holds, outer.holds)))
    ) {
      report(`comes out of the subgraph ${quote(node)} as ${text(write)}, which does not fit ${text(outer.write)}`);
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
    for (const exported of module ? checker.getExportsOfModule(module) : []) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      if (valueOfSymbol(ev, symbol, file) === spec) return { file: file.fileName, name: exported.name };
    }
  }
  return undefined;
}
