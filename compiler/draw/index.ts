// A graph as a picture. Nothing here reads a file or the clock, so the same graph gives the same bytes.
import type { Graph } from "../graph/graph.js";
import { toDot } from "./dot.js";
import { toMermaid } from "./mermaid.js";
import { pictureOf, type Findings } from "./picture.js";
import { toSvg } from "./svg.js";

const WRITERS = { mermaid: toMermaid, dot: toDot, svg: toSvg };

export type Format = keyof typeof WRITERS;

export function draw(graph: Graph, format: Format, findings?: Findings): string {
  return WRITERS[format](pictureOf(graph, findings));
}
