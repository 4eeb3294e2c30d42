// A node that cannot be followed, such as one that a container injects, still has its code somewhere in the package.
// To move a counter, that code must name it.
import type { Field } from "../../graph/graph.js";
import { attempt } from "../../typescript/files.js";
import { descendants, parseFile, spanOf, ts, unwrap } from "../../typescript/index.js";
import { isWritten } from "../../read/evaluate/aliases.js";
import type { Texts } from "./files.js";

/** Whether any code may give a channel another value than 0 or its own: in `texts`, or `around` them. */
export function isMovedAnywhere(field: Field, texts: Texts, around: Texts | undefined): boolean {
  if (!around) return true;
  const isName = (at: ts.Node): boolean => (ts.isIdentifier(at) || ts.isStringLiteral(at)) && at.text === field.name;
  const isDeclaration = (at: ts.Node): boolean => JSON.stringify(spanOf(at)) === JSON.stringify(field.span);
  return [...new Map([...around, ...texts])].some(
    ([file, text]) =>
      text.includes(field.name) &&
      (attempt(() => descendants(parseFile(file, text), isName).some((at) => mayMove(at) && !isDeclaration(at))) ??
        true),
  );
}

function mayMove(name: ts.Node): boolean {
  const { parent } = name;
  if (ts.isPropertyAssignment(parent) && parent.name === name) return !isZeroOrOwn(parent.initializer, name.getText());
  if (ts.isPropertyAccessExpression(parent)) return isWritten(parent);
  return ts.isStringLiteral(name) || ts.isShorthandPropertyAssignment(parent) || ts.isPropertyDeclaration(parent);
}

function isZeroOrOwn(given: ts.Expression, name: string): boolean {
  const value = unwrap(given);
  if (ts.isBinaryExpression(value) && /^(\?\?|\|\|)$/.test(value.operatorToken.getText()))
    return isZeroOrOwn(value.left, name) && isZeroOrOwn(value.right, name);
  return value.getText() === "0" || (ts.isPropertyAccessExpression(value) && value.name.text === name);
}
