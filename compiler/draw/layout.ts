// Places boxes and arrows. A subgraph is laid out first, and is then one large box in the graph around it.
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from "@dagrejs/dagre";
import stringWidth from "string-width";
import type { Arrow, Box, Scope } from "./picture.js";

export type Point = { x: number; y: number };
export type Size = { width: number; height: number };

/** Points are the centres of things. */
export interface Layout extends Size {
  boxes: (Point & Size & { box: Box; inner: Layout | undefined })[];
  arrows: { arrow: Arrow; points: Point[]; label: Point & Size }[];
}

export const NAME = { size: 13, line: 18 };
export const NOTE = { size: 11, line: 14 };
export const PADDING = 9;
const LOOP = 26;

/** The text is monospaced, so its width is known without a font. */
export function widthOf(lines: readonly string[], size: number): number {
  return Math.max(0, ...lines.map((line) => Math.ceil(stringWidth(line) * size * 0.61)));
}

export function headHeightOf({ notes }: Box): number {
  return NAME.line + notes.length * NOTE.line + 2 * PADDING;
}

function sizeOf(box: Box, inner: Size | undefined): Size {
  const text = Math.max(widthOf([box.label], NAME.size), widthOf(box.notes, NOTE.size));
  if (box.kind === "start" || box.kind === "end") return { width: text + 28, height: headHeightOf(box) - 10 };
  const width = Math.max(72, text + (box.join ? 48 : 32), (inner?.width ?? 0) + 32);
  return { width, height: headHeightOf(box) + (inner ? inner.height + 14 : 0) };
}

function labelSizeOf({ notes }: Arrow): Size {
  return notes.length === 0
    ? { width: 0, height: 0 }
    : { width: widthOf(notes, NOTE.size) + 8, height: notes.length * NOTE.line + 4 };
}

export function layOut(scopes: readonly Scope[]): Layout {
  const arrows = scopes.flatMap((scope) => scope.arrows);
  const loops = new Map(arrows.filter(({ from, to }) => from === to).map((arrow) => [arrow.from, labelSizeOf(arrow)]));
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 30, edgesep: 22, ranksep: 44 });
  const sized = scopes
    .flatMap((scope) => scope.boxes)
    .map((box) => {
      const inner = box.inner.length > 0 ? layOut(box.inner) : undefined;
      const { width, height } = sizeOf(box, inner);
      // An arrow back to the same box is drawn beside it, in room that is kept on both sides.
      const loop = loops.get(box);
      graph.setNode(box.id, {
        width: width + (loop ? 2 * (LOOP + loop.width) : 0),
        height: Math.max(height, loop?.height ?? 0),
      });
      return { box, inner, width, height };
    });
  for (const arrow of arrows.filter(({ from, to }) => from !== to))
    graph.setEdge(arrow.from.id, arrow.to.id, { ...labelSizeOf(arrow), labelpos: "c" });
  layout(graph, { useDynamic: false });

  const boxes = new Map(
    sized.map((one) => [one.box, { ...one, x: graph.node(one.box.id).x!, y: graph.node(one.box.id).y! }]),
  );
  const routed = arrows.map((arrow) => {
    const [from, to, size] = [boxes.get(arrow.from)!, boxes.get(arrow.to)!, labelSizeOf(arrow)];
    if (from !== to) {
      const { x, y, points } = graph.edge(arrow.from.id, arrow.to.id);
      const between = points!.slice(1, -1);
      const label = { ...size, x: x ?? between[0]!.x, y: y ?? between[0]!.y };
      return { arrow, label, points: [portOf(from, between[0]!), ...between, portOf(to, between.at(-1)!)] };
    }
    const side = from.x + from.width / 2 - (arrow.from.join ? 5 : 0);
    const corners = [
      [0, -9],
      [LOOP, -15],
      [LOOP, 15],
      [0, 9],
    ] as const;
    const points = corners.map(([x, y]) => ({ x: side + x, y: from.y + y }));
    return { arrow, points, label: { ...size, x: side + LOOP + size.width / 2, y: from.y } };
  });
  return { width: graph.graph().width!, height: graph.graph().height!, boxes: [...boxes.values()], arrows: routed };
}

/** Arrows meet a box at its top or bottom, spread out by where they come from. */
function portOf({ x, y, width, height }: Point & Size, toward: Point): Point {
  const reach = width / 2 - 13;
  return { x: x + reach * Math.tanh((toward.x - x) / (reach + 45)), y: y + (Math.sign(toward.y - y) * height) / 2 };
}
