// Finds the boxes and arrows that diagnostics are about.
import type { Diagnostic, Span } from "../diagnostics/diagnostic.js";
import { legible } from "../diagnostics/legible.js";
import type { Code, Finding } from "../diagnostics/messages.js";
import type { Arrow, Box, Part, Cluster } from "./picture.js";

/** A spec's finding, or one in the terms of another table, which may give some codes other parameters. */
export type AnyFinding =
  | Finding
  | (Span & { code: Exclude<Code, Finding["code"]>; params: { node: string } })
  | (Span & { code: "send-payload" | "route-mismatch" | "unknown-node" | "unreachable-node"; params: { node: string } })
  | (Span & { code: "write-conflict"; params: { nodes: string[] } })
  | (Span & { code: "unbounded-loop" | "not-static"; params: object });

type Located = { cluster: Cluster; part: Box | Arrow; span: Span };

function contains(outer: Span, inner: Span): boolean {
  return (
    outer.file === inner.file &&
    (inner.line - outer.line || inner.column - outer.column) >= 0 &&
    (outer.endLine - inner.endLine || outer.endColumn - inner.endColumn) >= 0
  );
}

function nameOf(part: Box | Arrow): string {
  return ("from" in part ? part.from : part).path.at(-1)!;
}

/** The nodes that a finding is about. */
function nodesOf({ code, params }: AnyFinding): string[] {
  const nodeIn = (holder: object = {}): string[] => ("node" in holder ? [String(holder.node)] : []);
  if (code === "write-conflict") return params.nodes;
  if (code === "no-exit") return params.cycle;
  if (code === "read-before-write") return nodeIn(params.reader);
  if (code === "state-mutation") return nodeIn(params.owner);
  if (code === "unknown-field") return nodeIn(params.by);
  // A mismatch of contexts is of two graphs, so it is told in the caption.
  return code === "type-error" && params.kind !== "node-kind" ? [] : nodeIn(params);
}

function mark(part: Part, { severity, code }: Diagnostic, isLabelled = true): void {
  if (part.fault !== "error" && severity !== "info") part.fault = severity;
  const note = `${severity}: ${code}`;
  if (isLabelled && !part.notes.includes(note)) part.notes.push(note);
}

function markCycle({ arrows }: Cluster, diagnostic: Diagnostic, cycle: readonly string[]): boolean {
  const next = new Map(cycle.map((name, at) => [name, cycle[(at + 1) % cycle.length]]));
  const loop = arrows.filter(({ from, to }) => next.get(nameOf(from)) === nameOf(to));
  for (const arrow of loop) {
    mark(arrow, diagnostic, nameOf(arrow.to) === cycle[0]);
    mark(arrow.from, diagnostic, false);
  }
  return loop.some(({ to }) => nameOf(to) === cycle[0]);
}

/** The parts with the narrowest span around a diagnostic. Of those that share a helper, the finding may name one. */
function partsAt(all: readonly Located[], diagnostic: Diagnostic, nodes: readonly string[]): Located[] {
  const around = all.filter(({ span }) => contains(span, diagnostic));
  const named = around.filter(({ part }) => nodes.includes(nameOf(part)));
  const found = named.length > 0 ? named : around;
  const narrowest = found.reduce((best, one) => (contains(best!.span, one.span) ? one : best), found[0]);
  return found.filter(({ span }) => contains(narrowest!.span, span));
}

/** Marks the parts at fault. Returns a line for each diagnostic that is about none of them. */
export function markFaults(
  clusters: readonly Cluster[],
  diagnostics: readonly Diagnostic[],
  findings: readonly AnyFinding[],
): string[] {
  const all = clusters.flatMap((cluster) =>
    [...cluster.boxes, ...cluster.arrows].flatMap((part) => part.spans.map((span) => ({ cluster, part, span }))),
  );
  /** Returns whether anything was marked. */
  const place = (diagnostic: Diagnostic, nodes: readonly string[]): boolean => {
    const { code, file, cycle } = diagnostic;
    const around = partsAt(all, diagnostic, nodes);
    // A fault may lie in code that no span of its node covers.
    const isNamed = ({ part, span }: Located): boolean =>
      "id" in part && span.file === file && nameOf(part) === nodes[0];
    const subjects = around.length > 0 ? around : all.filter(isNamed);
    const homes = subjects.length > 0 ? [...new Set(subjects.map(({ cluster }) => cluster))] : clusters.slice(-1);
    if (cycle && homes.filter((cluster) => markCycle(cluster, diagnostic, cycle)).length > 0) return true;
    for (const { part } of subjects) mark(part, diagnostic);
    if (code === "write-conflict")
      for (const box of homes.flatMap(({ boxes }) => boxes)) if (nodes.includes(nameOf(box))) mark(box, diagnostic);
    return subjects.length > 0;
  };
  return diagnostics.flatMap((diagnostic) => {
    const { code, severity, message } = diagnostic;
    // Nodes that share a helper may each have a finding at one place.
    const own = findings.filter((one) => one.code === code && contains(one, diagnostic) && contains(diagnostic, one));
    const placed = (own.length > 0 ? own.map(nodesOf) : [[]]).map((nodes) => place(diagnostic, nodes));
    return placed.includes(true) ? [] : legible(`${severity}: ${code}: ${message}`);
  });
}
