// Places boxes and arrows. A subgraph is laid out first, and is then one large box in the graph around it.
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from "@dagrejs/dagre";
import stringWidth from "string-width";
import { groupBy } from "../graph/collections.js";
import type { Arrow, Box, Cluster } from "./picture.js";

export type Point = { x: number; y: number };
export type Size = { width: number; height: number };

type Placed = Point & Size & { box: Box; inner: Layout | undefined };
type Port = Point & { of: Placed; toward: Point };

/** Points are the centres of things. */
export interface Layout extends Size {
  boxes: Placed[];
  arrows: { arrow: Arrow; points: Point[]; label: Point & Size }[];
}

export const NAME = { size: 13, line: 18 };
export const NOTE = { size: 11, line: 14 };
const PADDING = 9;
const CORNER = 13;
const PORT_GAP = 13;
const WIDE = 600;
const LOOP = 26;
const LOOP_CURVE = [
  { x: 0, y: -9 },
  { x: LOOP, y: -15 },
  { x: LOOP, y: 15 },
  { x: 0, y: 9 },
];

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

export function layOut(clusters: readonly Cluster[]): Layout {
  const arrows = clusters.flatMap((cluster) => cluster.arrows);
  const ends = groupBy(
    arrows.flatMap(({ from, to }) => [from, to]),
    (box) => box,
  );
  const sized = clusters
    .flatMap((cluster) => cluster.boxes)
    .map((box) => {
      const inner = box.inner.length > 0 ? layOut(box.inner) : undefined;
      const { width, height } = sizeOf(box, inner);
      return { box, inner, height, width: Math.max(width, (ends.get(box)?.length ?? 0) * PORT_GAP) };
    });
  const even = place(sized, arrows, 2);
  return even.width > WIDE && arrows.some(({ from, to }) => from === to) ? place(sized, arrows, 1) : even;
}

/** An arrow back to the same box is drawn on its right. `sides` is 2 to keep as much room on its left. */
function place(sized: readonly Omit<Placed, keyof Point>[], arrows: readonly Arrow[], sides: 1 | 2): Layout {
  const loops = new Map(arrows.filter(({ from, to }) => from === to).map((arrow) => [arrow.from, labelSizeOf(arrow)]));
  const between = arrows.filter(({ from, to }) => from !== to);
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 30, edgesep: 22, ranksep: 44 });
  const roomOf = (box: Box): number => (loops.has(box) ? LOOP + loops.get(box)!.width : 0);
  for (const { box, width, height } of sized)
    graph.setNode(box.id, {
      width: width + roomOf(box) * sides,
      height: Math.max(height, loops.get(box)?.height ?? 0),
    });
  for (const arrow of between) graph.setEdge(arrow.from.id, arrow.to.id, { ...labelSizeOf(arrow), labelpos: "c" });
  layout(graph, { useDynamic: false });
  const centreOf = ({ id }: Box): Point => graph.node(id) as Point;
  const bendsOf = ({ from, to }: Arrow): Point[] => (graph.edge(from.id, to.id).points as Point[]).slice(1, -1);
  const lower = stretcher(between.map((arrow) => [centreOf(arrow.from), ...bendsOf(arrow), centreOf(arrow.to)]));

  const boxes = new Map(
    sized.map((one) => {
      const { x, y } = lower(centreOf(one.box));
      return [one.box, { ...one, x: x - (sides === 1 ? roomOf(one.box) / 2 : 0), y }];
    }),
  );
  const ports: Port[] = [];
  const routed = arrows.map((arrow): Layout["arrows"][number] => {
    const [from, to, size] = [boxes.get(arrow.from)!, boxes.get(arrow.to)!, labelSizeOf(arrow)];
    if (from === to) {
      const side = from.x + from.width / 2 - (arrow.from.join ? 5 : 0);
      const points = LOOP_CURVE.map(({ x, y }) => ({ x: side + x, y: from.y + y }));
      return { arrow, points, label: { ...size, x: side + LOOP + size.width / 2, y: from.y } };
    }
    const { x, y } = graph.edge(arrow.from.id, arrow.to.id) as Partial<Point>;
    const bends = bendsOf(arrow).map(lower);
    const [tail, head] = [portOf(from, bends[0]!), portOf(to, bends.at(-1)!)];
    ports.push(tail, head);
    const label = { ...size, ...(x === undefined ? bends[0]! : lower({ x, y: y! })) };
    return { arrow, label, points: [tail, ...bends, head] };
  });
  for (const side of groupBy(ports, ({ of, y }) => `${of.box.id} ${y}`).values()) spread(side);
  return cropped([...boxes.values()], routed);
}

/** Arrows that run far sideways need more height to be told apart. This moves down what lies below them. */
function stretcher(lines: readonly Point[][]): (point: Point) => Point {
  const extra = new Map<number, number>();
  for (const line of lines)
    line.slice(1).forEach(({ x, y }, at) => {
      const level = Math.max(y, line[at]!.y);
      extra.set(level, Math.max(extra.get(level) ?? 0, Math.min(50, (Math.abs(x - line[at]!.x) - 70) / 6)));
    });
  const levels = [...extra];
  return ({ x, y }) => ({ x, y: levels.reduce((sum, [level, more]) => (level <= y ? sum + more : sum), y) });
}

/** Arrows meet a box at its top or bottom, nearer the side that they come from. */
function portOf(of: Placed, toward: Point): Port {
  const reach = of.width / 2 - CORNER;
  const x = of.x + reach * Math.tanh((toward.x - of.x) / (reach + 20));
  return { of, toward, x, y: of.y + (Math.sign(toward.y - of.y) * of.height) / 2 };
}

/** Ports that crowd each other share their side evenly. */
function spread(side: Port[]): void {
  side.sort((a, b) => a.toward.x - b.toward.x);
  if (side.every(({ x }, at) => at === 0 || x - side[at - 1]!.x >= PORT_GAP)) return;
  const { x, width } = side[0]!.of;
  const gap = Math.min(2 * PORT_GAP, (width - 2 * CORNER) / (side.length - 1));
  side.forEach((port, at) => (port.x = x + gap * (at - (side.length - 1) / 2)));
}

/** Dagre's own size leaves out the bends of arrows. */
function cropped(boxes: Layout["boxes"], arrows: Layout["arrows"]): Layout {
  const parts: (Point & Partial<Size>)[] = [...boxes, ...arrows.flatMap(({ label, points }) => [label, ...points])];
  const left = parts.reduce((least, { x, width = 0 }) => Math.min(least, x - width / 2), Infinity);
  for (const part of parts) part.x -= left;
  return {
    boxes,
    arrows,
    width: parts.reduce((most, { x, width = 0 }) => Math.max(most, x + width / 2), 0),
    height: parts.reduce((most, { y, height = 0 }) => Math.max(most, y + height / 2), 0),
  };
}
