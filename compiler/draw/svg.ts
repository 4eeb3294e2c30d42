import { UsageError } from "../diagnostics/usage-error.js";
import { headHeightOf, layOut, NAME, NOTE, widthOf, type Layout, type Point } from "./layout.js";
import { markup, round, serialise, type Attributes, type Markup } from "./markup.js";
import { coloursOf, DARK, LIGHT, lineColourOf, type Colour } from "./palette.js";
import type { Picture } from "./picture.js";

const MARGIN = 20;
const HEAD = 8;
const FONT = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

/** The light colours are attributes, which every viewer reads. These rules replace them where the reader is in the dark. */
export const DARK_RULES = `@media (prefers-color-scheme: dark) { ${Object.entries(DARK)
  .map(([name, colour]) => `.fill-${name} { fill: ${colour} } .stroke-${name} { stroke: ${colour} }`)
  .join(" ")} }`;

function paint(fill: Colour | undefined, stroke?: Colour): Attributes {
  return {
    class: [fill && `fill-${fill}`, stroke && `stroke-${stroke}`].filter(Boolean).join(" "),
    fill: fill ? LIGHT[fill] : "none",
    stroke: stroke && LIGHT[stroke],
  };
}

function pair({ x, y }: Point): string {
  return `${round(x)},${round(y)}`;
}

function notes(lines: readonly string[], x: number, top: number, colour: Colour): Markup[] {
  return lines.map((line, at) =>
    markup("text", { x, y: top + at * NOTE.line + 11, "font-size": NOTE.size, ...paint(colour) }, line),
  );
}

function drawBox({ box, inner, x, y, width, height }: Layout["boxes"][number]): Markup {
  const { stroke, fill } = coloursOf(box);
  const [left, top, right, bottom] = [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
  const isTerminal = box.kind === "start" || box.kind === "end";
  const look = {
    ...paint(fill, stroke),
    "stroke-width": box.fault ? 2 : 1.2,
    "stroke-dasharray": box.kind === "missing" && "4 3",
  };
  const card = (shift: number): Markup =>
    markup("rect", { x: left + shift, y: top - shift, width, height, rx: isTerminal ? 13 : 7, ...look });
  const funnel = [left, top, right, top, right - 10, bottom, left + 10, bottom].map(round).join(" ");
  const shapes =
    box.kind === "each"
      ? [card(6), card(3), card(0)]
      : [box.join && !inner ? markup("polygon", { points: funnel, "stroke-linejoin": "round", ...look }) : card(0)];
  const nameTop = top + (isTerminal ? 4 : 9);
  const name = { x, y: nameTop + 13.5, "font-size": NAME.size, "font-weight": !isTerminal && 600 };
  const offset = inner && `translate(${pair({ x: x - inner.width / 2, y: top + headHeightOf(box) })})`;
  return markup(
    "g",
    { class: "node", "data-path": JSON.stringify(box.path).replace(/[\ufffe\uffff]/g, escapeUnit) },
    ...shapes,
    markup("text", { ...name, ...paint(isTerminal ? "faint" : "ink") }, box.label),
    ...notes(box.notes, x, nameTop + NAME.line, box.fault ?? "faint"),
    ...(inner ? [markup("g", { transform: offset }, ...drawLayout(inner))] : []),
  );
}

/** JSON leaves these two as they are, and XML refuses them. */
function escapeUnit(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16)}`;
}

function drawArrow({ arrow, points }: Layout["arrows"][number]): Markup {
  const tip = points.at(-1)!;
  const isLoop = arrow.from === arrow.to;
  const way = isLoop ? { x: -0.97, y: -0.24 } : { x: 0, y: Math.sign(tip.y - points.at(-2)!.y) };
  const back = (length: number, aside = 0): Point => ({
    x: tip.x - way.x * length - way.y * aside,
    y: tip.y - way.y * length + way.x * aside,
  });
  const stops = [...points.slice(0, -1), back(HEAD)];
  const curves = isLoop ? [`C${stops.slice(1).map(pair).join(" ")}`] : curvesThrough(stops);
  const colour = lineColourOf(arrow);
  const head = (from: number): Markup =>
    markup("polygon", {
      points: [back(from), back(from + HEAD, 4), back(from + HEAD, -4)].map(pair).join(" "),
      ...paint(colour),
    });
  const line = markup("path", {
    d: `M${pair(points[0]!)} ${curves.join(" ")}`,
    ...paint(undefined, colour),
    "stroke-width": arrow.fault ? 2 : 1.3,
    "stroke-dasharray": arrow.conditional && "5 4",
  });
  return markup("g", { class: "edge" }, line, head(0), ...(arrow.sends ? [head(HEAD - 2)] : []));
}

/** A smooth line that never swings out past its points, and is upright at both ends and wherever it turns back. */
function curvesThrough(points: readonly Point[]): string[] {
  const slope = (a: Point, b: Point): number => (b.x - a.x) / (b.y - a.y || 1);
  const slopes = points.map((point, at) => {
    const [before, after] = [points[at - 1], points[at + 1]];
    const [a, b] = before && after ? [slope(before, point), slope(point, after)] : [0, 0];
    return a * b > 0 ? (2 * a * b) / (a + b) : 0;
  });
  return points.slice(1).map((to, at) => {
    const from = points[at]!;
    const rise = (to.y - from.y) / 2;
    const first = { x: from.x + slopes[at]! * rise, y: from.y + rise };
    return `C${pair(first)} ${pair({ x: to.x - slopes[at + 1]! * rise, y: to.y - rise })} ${pair(to)}`;
  });
}

function drawLabel({ arrow, label: { x, y, width, height } }: Layout["arrows"][number]): Markup[] {
  if (arrow.notes.length === 0) return [];
  const ground = paint(arrow.from.path.length > 1 ? "panel" : "paper");
  return [
    markup("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 4, ...ground }),
    ...notes(arrow.notes, x, y - height / 2 + 2, arrow.fault ?? "faint"),
  ];
}

function drawLayout({ boxes, arrows }: Layout): Markup[] {
  return [...boxes.map(drawBox), ...arrows.map(drawArrow), ...arrows.flatMap(drawLabel)];
}

function layoutOf(picture: Picture): Layout {
  try {
    return layOut([picture]);
  } catch (error) {
    // Dagre recurses along paths.
    if (!(error instanceof RangeError)) throw error;
    throw new UsageError(`${picture.title} has too long a path to lay out as SVG; draw it with --format dot`);
  }
}

/** It has a background of its own, so it can be read on a page of any colour. */
export function toMarkup(picture: Picture): Markup {
  const { caption } = picture;
  const layout = layoutOf(picture);
  const width = Math.ceil(Math.max(layout.width, widthOf(caption, NOTE.size))) + 2 * MARGIN;
  const height = Math.ceil(layout.height) + caption.length * NOTE.line + 2.5 * MARGIN;
  const arrows = picture.arrows.map(({ from, to }) => `${from.label} to ${to.label}`);
  return markup(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `The graph ${picture.title}`,
      "font-family": FONT,
      "text-anchor": "middle",
    },
    markup("desc", {}, arrows.join("; ")),
    markup("rect", { width, height, rx: 8, ...paint("paper") }),
    markup("g", { transform: `translate(${round((width - layout.width) / 2)},${MARGIN})` }, ...drawLayout(layout)),
    ...caption.flatMap((line, at) => {
      const colour = at === 0 ? "faint" : line.startsWith("error") ? "error" : "warning";
      return notes([line], width / 2, layout.height + 1.75 * MARGIN + at * NOTE.line, colour);
    }),
  );
}

export function toSvg(picture: Picture): string {
  const svg = toMarkup(picture);
  const style = markup("style", {}, `text { white-space: pre } ${DARK_RULES}`);
  return serialise({ ...svg, children: [style, ...svg.children] });
}
