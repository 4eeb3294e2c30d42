// A finding may be due to a function that was not followed in full, and then says so.
import type { Finding } from "../diagnostics/messages.js";
import type { Graph, OwnedGap, Span } from "../graph/graph.js";
import { bodiesOf } from "../graph/queries.js";

export function gapsOf(graph: Graph): OwnedGap[] {
  return bodiesOf(graph).flatMap(({ owner, body }) => (body.gaps ?? []).map((gap) => ({ ...gap, owner })));
}

export function withGaps(graph: Graph, findings: Finding[]): Finding[] {
  const all = findings.length > 0 ? gapsOf(graph).filter(({ kind }) => kind === "opaque" || kind === "rough") : [];
  return findings.map((one) => {
    const nodes = nodesBehind(one);
    const holds = ({ file, line, endLine }: Span): boolean =>
      file === one.file && line <= one.line && one.line <= endLine;
    const gaps = nodes && all.filter(({ owner, span }) => nodes === "all" || nodes.includes(owner.node) || holds(span));
    return { ...one, gaps };
  });
}

/** For a finding that rests on all that some functions can do, their nodes. */
function nodesBehind({ code, params }: Finding): string[] | "all" | undefined {
  if (code === "unbounded-loop" || code === "no-exit") return params.cycle;
  if (code === "open-route" || code === "runs-twice") return [params.node];
  if (code === "dead-end") return [params.node, ...params.path];
  if (code === "broken-rule") return params.path;
  if (code === "write-conflict") return [...params.nodes, ...params.path];
  if (code === "read-before-write") return [...("node" in params.reader ? [params.reader.node] : []), ...params.path];
  return code === "unbounded-fanout" ? "all" : undefined;
}
