// TypeScript's time and memory grow with the square of a file's depth, so one that is too deep never reaches it.
import path from "node:path";
import { UsageError } from "../diagnostics/usage-error.js";
import * as ts from "./ast.js";

const DEEPEST = 1000;

const { SyntaxKind } = ts;
const OPENING = new Set([SyntaxKind.OpenParenToken, SyntaxKind.OpenBracketToken, SyntaxKind.OpenBraceToken]);
const CLOSING = new Set([SyntaxKind.CloseParenToken, SyntaxKind.CloseBracketToken, SyntaxKind.CloseBraceToken]);

/** It counts the brackets of strings and comments too, and is quick. */
function mayBeTooDeep(text: string): boolean {
  let depth = 0;
  for (const bracket of text.replace(/[^()[\]{}]+/g, "")) {
    depth = "([{".includes(bracket) ? depth + 1 : Math.max(0, depth - 1);
    if (depth > DEEPEST) return true;
  }
  return false;
}

function isTooDeep(text: string): boolean {
  const scanner = ts.createScanner(true, ts.LanguageVariant.Standard, text);
  const open: ts.SyntaxKind[] = [];
  for (let token; (token = scanner.scan()) !== SyntaxKind.EndOfFile && open.length <= DEEPEST;) {
    if (OPENING.has(token) || token === SyntaxKind.TemplateHead) open.push(token);
    else if (token === SyntaxKind.CloseBraceToken && open.at(-1) === SyntaxKind.TemplateHead) {
      if (scanner.reScanTemplateToken(false) === SyntaxKind.TemplateTail) open.pop();
    } else if (CLOSING.has(token)) open.pop();
  }
  return open.length > DEEPEST;
}

export function nestingRefusal(file: string, text: string): UsageError | undefined {
  if (file.includes("/node_modules/") || !mayBeTooDeep(text) || !isTooDeep(text)) return undefined;
  return new UsageError(`${path.relative("", file)} cannot be read: its brackets are nested more than 1,000 deep`);
}
