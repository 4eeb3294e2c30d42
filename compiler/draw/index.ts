// A graph as a picture. Nothing here reads a file or the clock, so the same graph gives the same bytes.
import type { Graph } from "../graph/graph.js";
import { toDot } from "./dot.js";
import { toMermaid } from "./mermaid.js";
import { pictureOf, type Annotations } from "./picture.js";
import { toSvg } from "./svg.js";

const WRITERS = { mermaid: toMermaid, dot: toDot, svg: toSvg };

export type PictureFormat = keyof typeof WRITERS;

export function draw(graph: Graph, format: PictureFormat, annotations?: Annotations): string {
  return WRITERS[format](pictureOf(graph, annotations));
}
