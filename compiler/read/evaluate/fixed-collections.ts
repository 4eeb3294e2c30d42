// Whether a `Set` or a `Map` keeps the keys that it was made with. It goes by syntax, so it holds for code that is never followed.
import { isPrivateData, isWrapper, ts, usesOf, type Sources, type Type } from "../../typescript/index.js";

const READS = /^(has|get|size|keys|values|entries)$/;

/** Whether all that is done with an expression is to read it, or to hand it on under a type that cannot change it. */
export function isOnlyRead(sources: Sources, node: ts.Node, seen = new Set<ts.Node>()): boolean {
  const { checker } = sources;
  const { parent } = node;
  if (seen.size === seen.add(node).size) return true;
  if (isWrapper(parent)) return isOnlyRead(sources, parent, seen);
  if (ts.isPropertyAccessExpression(parent)) return READS.test(parent.name.text);
  if (ts.isSpreadElement(parent) || ts.isForOfStatement(parent) || ts.isTypeQueryNode(parent)) return true;
  if (ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent)) return true;
  if (!ts.isVariableDeclaration(parent)) return ts.isExpression(node) && isReadonly(checker.getContextualType(node));
  // A file that the spec does not import could change what a module exports.
  const isKept = isPrivateData(node) || isReadonly(checker.getTypeAtLocation(parent.name));
  return (
    isKept && ts.isIdentifier(parent.name) && usesOf(sources, parent).every((use) => isOnlyRead(sources, use, seen))
  );
}

function isReadonly(type: Type | undefined): boolean {
  return /^(ReadonlySet|ReadonlyMap|Iterable)$/.test(type?.getNonNullableType().symbol?.name ?? "");
}
