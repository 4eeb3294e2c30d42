// From a span to its syntax, and from a name's syntax to the span of its text.
import path from "node:path";
import type { Span } from "../../../graph/span.js";
import { spanIn, ts, type Sources } from "../../../typescript/index.js";

export function keyOf({ file, line, column, endLine, endColumn }: Span): string {
  return `${line}:${column}-${endLine}:${endColumn} ${file}`;
}

/** Its ends count, since a cursor stands between characters. */
export function holds(outer: Span, { file, line, column }: Span): boolean {
  const isAfterStart = (line - outer.line || column - outer.column) >= 0;
  return outer.file === file && isAfterStart && (line - outer.endLine || column - outer.endColumn) <= 0;
}

/** The outermost syntax that has just this span, in the project's own files. */
export function syntaxAt({ files }: Sources, span: Span): ts.Node | undefined {
  const file = files.find(({ fileName }) => path.resolve(fileName) === span.file);
  if (!file) return undefined;
  const start = file.getPositionOfLineAndCharacter(span.line - 1, span.column - 1);
  const end = file.getPositionOfLineAndCharacter(span.endLine - 1, span.endColumn - 1);
  const find = (node: ts.Node): ts.Node | undefined => {
    if (node.pos > start || node.end < end) return undefined;
    return node.end === end && node.getStart() === start ? node : node.forEachChild(find);
  };
  return file.forEachChild(find);
}

/** A key or a string that spells a name out. */
export type Token = ts.Identifier | ts.StringLiteralLikeNode | ts.NumericLiteral;

export function isToken(node: ts.Node | undefined): node is Token {
  return node !== undefined && (ts.isIdentifier(node) || ts.isStringLiteralLikeNode(node) || ts.isNumericLiteral(node));
}

/** Whether a string is written with no escapes, so that a part of its text has a place of its own. */
export function isPlain(token: Token): boolean {
  return ts.isStringLiteralLikeNode(token) && token.getText().slice(1, -1) === token.text;
}

/** Of `length` characters from `offset` in its text, where they can be told apart. Quotes are left out. */
export function spanWithin(token: Token, offset: number, length: number): Span {
  const quotes = Number(ts.isStringLiteralLikeNode(token));
  const start = token.getStart() + quotes;
  return isPlain(token)
    ? spanIn(token.getSourceFile(), start + offset, start + offset + length)
    : spanIn(token.getSourceFile(), start, token.end - quotes);
}
