import type { Attributes } from "./markup.js";
import { coloursOf, LIGHT, lineColourOf } from "./palette.js";
import type { Arrow, Box, Picture, Cluster } from "./picture.js";

/** Graphviz reads entities and backslash escapes within quotes. */
function text(lines: readonly string[]): string {
  return `"${lines.map((line) => line.replaceAll("&", "&amp;").replace(/["\\]/g, "\\$&")).join("\\n")}"`;
}

function list(attributes: Attributes): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined && value !== false);
  return `[${given.map(([name, value]) => `${name}=${value}`).join(", ")}]`;
}

function boxLines(box: Box): string[] {
  const { id, kind, join, label, notes, inner, fault } = box;
  const { stroke, fill } = coloursOf(box);
  const shape = kind === "start" || kind === "end" ? "oval" : kind === "each" ? "box3d" : join && "invtrapezium";
  const look = {
    label: text([label, ...notes]),
    color: `"${LIGHT[stroke]}"`,
    fillcolor: `"${LIGHT[fill]}"`,
    style: shape ? "filled" : `"rounded,filled${kind === "missing" ? ",dashed" : ""}"`,
    penwidth: fault && 2,
  };
  if (inner.length === 0) return [`${id} ${list({ ...look, shape })};`];
  return [
    `subgraph cluster_${id} {`,
    `  graph ${list({ ...look, labelloc: "t" })};`,
    ...inner.flatMap(clusterLines),
    "}",
  ];
}

/** An edge joins nodes, so one that meets a cluster is tied to a node within and cut off at the border. */
function arrowLine(arrow: Arrow): string {
  const { from, to, notes, conditional, sends, fault } = arrow;
  const exits = from.inner[0]?.boxes ?? [from];
  const tail = exits.find(({ kind }) => kind === "end") ?? exits[0]!;
  const head = to.inner[0]?.boxes[0] ?? to;
  return `${tail.id} -> ${head.id} ${list({
    label: notes.length > 0 && text(notes),
    style: conditional && "dashed",
    arrowhead: sends && "normalnormal",
    color: `"${LIGHT[lineColourOf(arrow)]}"`,
    fontcolor: fault && `"${LIGHT[fault]}"`,
    penwidth: fault && 2,
    ltail: from !== to && tail !== from && `cluster_${from.id}`,
    lhead: from !== to && head !== to && `cluster_${to.id}`,
  })};`;
}

function clusterLines({ boxes, arrows }: Cluster): string[] {
  return [...boxes.flatMap(boxLines), ...arrows.map(arrowLine)].map((line) => `  ${line}`);
}

export function toDot(picture: Picture): string {
  return [
    "digraph {",
    `  graph ${list({ label: text(picture.caption), compound: "true", fontname: "Helvetica", fontsize: 12 })};`,
    "  node [shape=box, fontname=Helvetica, fontsize=12];",
    "  edge [fontname=Helvetica, fontsize=10];",
    ...clusterLines(picture),
    "}",
    "",
  ].join("\n");
}
