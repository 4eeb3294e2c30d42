// What a variable stands for, as far as its declaration tells.
import { sourceKey, symbolOf, syntaxPart, ts, usesOf } from "../../typescript/index.js";
import { isWritten } from "../../read/evaluate/aliases.js";
import { isReassigned } from "../../read/evaluate/changes.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { functionAround } from "./syntax.js";

/** The declaration of a name that nothing can have assigned to by the time it is read here. */
export function fixedDeclarationOf(ev: Evaluator, name: ts.Node): ts.Node | undefined {
  const declaration = ts.isIdentifier(name) ? symbolOf(ev, name)?.valueDeclaration : undefined;
  if (!declaration || !isReassigned(ev.sources, declaration, "anywhere")) return declaration;
  // In a loop or a closure, the order of the text is not that of the run.
  const repeatedIn = (at: ts.Node): ts.Node | undefined =>
    ts.findAncestor(at.parent, (one) => ts.isFunctionLike(one) || ts.isIterationStatement(one, false));
  const home = repeatedIn(declaration);
  const isLater = (write: ts.Node): boolean => write.pos >= name.end && functionAround(write) === functionAround(name);
  const isFirst = home && repeatedIn(name) === home && usesOf(ev.sources, declaration).filter(isWritten).every(isLater);
  return isFirst ? declaration : undefined;
}

/** The expression that such a variable is given. */
export function aliasedBy(ev: Evaluator, name: ts.Node): ts.Expression | undefined {
  const declaration = fixedDeclarationOf(ev, name);
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  // In `const a = a` there would be no end to following it.
  return value && (value.getSourceFile() !== name.getSourceFile() || value.end <= name.pos) ? value : undefined;
}

/** For a name in an object pattern: its key, and the parameter or the expression that the pattern takes apart. */
export function pickedBy(ev: Evaluator, name: ts.Node): { key: string; from: ts.Node } | undefined {
  const element = fixedDeclarationOf(ev, name);
  if (!element || !ts.isBindingElement(element) || element.dotDotDotToken) return undefined;
  const holder = element.parent.parent;
  const from = ts.isVariableDeclaration(holder) ? syntaxPart(holder, "initializer") : holder;
  return from && ts.isObjectBindingPattern(element.parent) ? { key: sourceKey(element), from } : undefined;
}
