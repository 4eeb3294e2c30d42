// The exports of a CommonJS module, which are assignments and not declarations.
import * as ts from "./ast.js";
import { isAssignment } from "./syntax.js";
import type { Binding } from "./type.js";

/** Compiled code first sets every export to `void 0`, as in `exports.a = exports.b = void 0`. */
export function isPlaceholder(value: ts.Node): boolean {
  return isAssignment(value) ? isPlaceholder(value.right) : ts.isVoidExpression(value);
}

export function isSetTwice({ declarations = [] }: Binding): boolean {
  return declarations.filter((one) => ts.isBinaryExpression(one) && !isPlaceholder(one)).length > 1;
}

/** Whether a node is `module.exports = { … }`, at the top of its file. */
export function isExportList(node: ts.Node | undefined): boolean {
  if (!node || !ts.isBinaryExpression(node) || !ts.isObjectLiteralExpression(node.right)) return false;
  return node.left.getText() === "module.exports" && ts.isSourceFile(node.parent.parent);
}

/** The `name` in `module.exports = { name }`, if that is all that declares it. */
export function listedExport({ declarations = [] }: Binding): ts.Node | undefined {
  const [only, other] = declarations;
  return only && !other && ts.isShorthandPropertyAssignment(only) && isExportList(only.parent.parent)
    ? only
    : undefined;
}
