import { coloursOf, LIGHT } from "./palette.js";
import type { Arrow, Box, Picture, Cluster } from "./picture.js";

/** Mermaid finds markup, Markdown, maths, icons and `direction` even between quotes. */
const SPECIAL = /[!-/:-@[-`{-~°¶]|(?<= ) |(?<=direction)\s/g;

/** Common punctuation that means nothing to it where it stands. */
const HARMLESS = /(?<=[a-z\d])[-_,](?=[a-z\d])|(?<= )=(?= )|(?<=\w):(?= )|\.(?=length )/iy;

function text(lines: readonly string[]): string {
  const escape = (char: string, at: number, line: string): string => {
    HARMLESS.lastIndex = at;
    return HARMLESS.test(line) ? char : `#${char.codePointAt(0)};`;
  };
  return `"${lines.map((line) => line.replace(SPECIAL, escape)).join("<br>")}"`;
}

function bracketsOf({ kind, join, pauses }: Box): [string, string] {
  if (kind === "start" || kind === "end") return ["([", "])"];
  if (kind === "each") return ["[[", "]]"];
  return join ? ["[\\", "/]"] : pauses ? ["{{", "}}"] : ["(", ")"];
}

export function toMermaid(picture: Picture): string {
  const styles: string[] = [];
  let links = 0;
  const boxLines = (box: Box): string[] => {
    const { stroke, fill } = coloursOf(box);
    const dashes = box.kind === "missing" ? ",stroke-dasharray:4 3" : "";
    // Only a fault is coloured, so that all else follows the reader's theme.
    const colours = box.inner.length > 0 ? "" : `,fill:${LIGHT[fill]},color:${LIGHT.ink}`;
    if (box.fault) styles.push(`style ${box.id} stroke:${LIGHT[stroke]},stroke-width:2px${colours}${dashes}`);
    const [open, close] = bracketsOf(box);
    if (box.inner.length === 0) return [`${box.id}${open}${text([box.label, ...box.notes])}${close}`];
    const title = text([[box.label, ...box.notes].join(" · ")]);
    return [`subgraph ${box.id}[${title}]`, "  direction TB", ...box.inner.flatMap(clusterLines), "end"];
  };
  const arrowLine = ({ from, to, conditional, notes, fault }: Arrow): string => {
    if (fault) styles.push(`linkStyle ${links} stroke:${LIGHT[fault]},stroke-width:2px`);
    links++;
    return `${from.id} ${conditional ? "-.->" : "-->"}${notes.length > 0 ? `|${text(notes)}|` : ""} ${to.id}`;
  };
  const clusterLines = ({ boxes, arrows }: Cluster): string[] =>
    [...boxes.flatMap(boxLines), ...arrows.map(arrowLine)].map((line) => `  ${line}`);

  const body = clusterLines(picture);
  const caption = [`caption[${text(picture.caption)}]`, "style caption fill:none,stroke:none"];
  return ["flowchart TB", ...body, ...[...caption, ...styles].map((line) => `  ${line}`), ""].join("\n");
}
