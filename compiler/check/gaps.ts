// A finding may be due to a function that was not followed in full, and then says so.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/words.js";
import { edgesOf, START, type Gap, type Graph, type Span } from "../graph/graph.js";

export interface PlacedGap extends Gap {
  node: string;
  /** The node, or its router. */
  who: string;
}

/** These rest on all that a function can do. */
const CODES: Diagnostic["code"][] = [
  "unbounded-loop",
  "no-exit",
  "open-route",
  "dead-end",
  "read-before-write",
  "write-conflict",
  "runs-twice",
  "unbounded-fanout",
];

export function gapsOf({ start, nodes }: Graph): PlacedGap[] {
  const placed = (gaps: readonly Gap[] | undefined, node: string, who: string): PlacedGap[] =>
    (gaps ?? []).map((gap) => ({ ...gap, node, who }));
  return [
    ...placed(start.body.gaps, START, "the start router"),
    ...nodes.flatMap((node) => [
      ...placed(node.body.gaps, node.name, quote(node.name)),
      ...edgesOf(node).flatMap(({ body }) => placed(body.gaps, node.name, `the router of ${quote(node.name)}`)),
    ]),
  ];
}

export function describeGap({ kind, who }: PlacedGap): string {
  switch (kind) {
    case "opaque":
      return `${who} is too intricate to follow, so it is taken to read any field, to pause, to call any graph and to return all that its type allows`;
    case "rough":
      return `${who} is too intricate to follow path by path, so it may be taken to do things together that it never does`;
    case "run":
      return `${who} hands \`run\` to code that cannot be followed, which may call any graph that the spec's files hold`;
    case "state":
      return `${who} hands the state to code that cannot be followed, which is trusted not to change it`;
  }
}

export function withGaps(graph: Graph, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const gaps = gapsOf(graph).filter(({ kind }) => kind === "opaque" || kind === "rough");
  return diagnostics.map((one) => {
    const holds = ({ file, line, endLine }: Span): boolean =>
      file === one.file && line <= one.line && one.line <= endLine;
    const named = [...(one.cycle ?? []), ...(one.path ?? [])];
    const causes = gaps.filter(
      ({ node, span }) =>
        holds(span) || named.includes(node) || one.message.includes(quote(node)) || one.code === "unbounded-fanout",
    );
    return CODES.includes(one.code) && causes.length > 0
      ? { ...one, notes: [...(one.notes ?? []), ...causes.map(describeGap)] }
      : one;
  });
}
