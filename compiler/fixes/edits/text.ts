// Places in source, and new text in the style of the file that it goes into.
import { escapeUnseen } from "../../diagnostics/legible.js";
import type { Edit, Span } from "../../graph/span.js";
import { spanIn, spanOf, ts, type Sources } from "../../typescript/index.js";

export function insertion(node: ts.Node, at: number, text: string): Edit {
  return { ...spanIn(node.getSourceFile(), at, at), text };
}

export function replacement(node: ts.Node, text: string): Edit {
  return { ...spanOf(node), text };
}

export function deletion(node: ts.Node, from: number, to: number): Edit {
  return { ...spanIn(node.getSourceFile(), from, to), text: "" };
}

/** Two insertions, so that what lies between stays as the user wrote it. */
export function wrapping(node: ts.Node, before: string, after: string): Edit[] {
  return [insertion(node, node.getStart(), before), insertion(node, node.end, after)];
}

export function fileOf({ files }: Sources, { file }: Span): ts.SourceFile | undefined {
  return files.find((one) => spanIn(one, 0, 0).file === file);
}

/** The innermost node that has just this span, in one of the project's own files. */
export function nodeAt(sources: Sources, span: Span): ts.Node | undefined {
  const file = fileOf(sources, span);
  if (!file) return undefined;
  const start = file.getPositionOfLineAndCharacter(span.line - 1, span.column - 1);
  const end = file.getPositionOfLineAndCharacter(span.endLine - 1, span.endColumn - 1);
  const holder = (child: ts.Node): ts.Node | undefined =>
    end <= child.end && child.getStart() <= start ? child : undefined;
  let node: ts.Node = file;
  for (let inner; (inner = node.forEachChild(holder));) node = inner;
  return node.getStart() === start && node.end === end ? node : undefined;
}

export function isInside(node: ts.Node, outer: ts.Node): boolean {
  return ts.findAncestor(node, (at) => at === outer) !== undefined;
}

export function lineBreakOf(node: ts.Node): string {
  return /\r\n|\n|\r/.exec(node.getSourceFile().text)?.[0] ?? "\n";
}

/** The blanks before a node that is the first on its line. */
export function indentOf(node: ts.Node): string | undefined {
  return /[\r\n]([ \t]*)$/.exec(node.getSourceFile().text.slice(node.pos, node.getStart()))?.[1];
}

/** Past the comments that follow a position on its line. */
export function pastComments(node: ts.Node, at: number): number {
  return ts.getTrailingCommentRanges(node.getSourceFile().text, at)?.at(-1)?.end ?? at;
}

/** `;`, unless the file's imports do without. */
export function statementEndOf(node: ts.Node): string {
  return node.getSourceFile().statements.find(ts.isImportDeclaration)?.getText().endsWith(";") === false ? "" : ";";
}

/** A string literal, in the quotes of `near` if that is one, and otherwise in those of its file's imports. */
export function stringLiteral(text: string, near: ts.Node): string {
  const model = ts.isStringLiteralLikeNode(near)
    ? near
    : near.getSourceFile().statements.find(ts.isImportDeclaration)?.moduleSpecifier;
  const mark = model?.getText()[0] ?? '"';
  const special = mark === "`" ? /[\\`]|\$(?=\{)/g : new RegExp(`[\\\\${mark}]`, "g");
  return mark + escapeUnseen(text.replace(special, "\\$&")) + mark;
}

export function isWord(name: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(name);
}

/** A name as the key of an object literal, where a plain `__proto__` would set the prototype. */
export function keyText(name: string, near: ts.Node): string {
  if (name === "__proto__") return `[${stringLiteral(name, near)}]`;
  return isWord(name) && !ts.isStringLiteral(near) ? name : stringLiteral(name, near);
}

/** `name`, or else the first of `name2`, `name3` and so on that is free. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let count = 2; isTaken(free); count++) free = `${name}${count}`;
  return free;
}
