// Whether a function can get at `run.interrupt`, `run.once` or `run.call`. A module that leaves these out fails when they
// are used, so this goes by syntax alone, and says yes to all that it does not recognise.
import { ts } from "../../typescript/index.js";
import type { Value } from "../evaluate/index.js";

/** The members of `run` that need none of them. None of them leads back to `run`. */
const PLAIN = new Set([
  "context",
  "signal",
  "node",
  "step",
  "visit",
  "thread",
  "store",
  "error",
  "emit",
  "spend",
  "usage",
]);

export function mayUseAbilities(fn: Value): boolean {
  if (fn.kind !== "function" || ts.isClassLikeDeclaration(fn.node) || !fn.node.body) return true;
  const { node } = fn;
  const [first, run] = node.parameters.filter(({ name }) => !(ts.isIdentifier(name) && name.text === "this"));
  if (first?.dotDotDotToken || run?.dotDotDotToken || (ts.canHaveDecorators(node) && ts.getDecorators(node)))
    return true;
  if (run && !ts.isIdentifier(run.name) && !takesPlainMembers(run.name)) return true;
  const escapes = (part: ts.Node): boolean => {
    if (ts.isTypeNode(part) && !ts.isExpressionWithTypeArguments(part)) return false;
    if (!ts.isIdentifier(part)) return part.forEachChild(escapes) ?? false;
    if (part.text === "arguments" || part.text === "eval") return true;
    return !!run && ts.isIdentifier(run.name) && part !== run.name && part.text === run.name.text && !isPlainUse(part);
  };
  return escapes(node);
}

function isPlainUse(run: ts.Identifier): boolean {
  const { parent } = run;
  if (ts.isPropertyAccessExpression(parent)) return parent.name === run || PLAIN.has(parent.name.text);
  return ts.isVariableDeclaration(parent) && parent.initializer === run && takesPlainMembers(parent.name);
}

function takesPlainMembers(pattern: ts.BindingName): boolean {
  return (
    ts.isObjectBindingPattern(pattern) &&
    pattern.elements.every(({ dotDotDotToken, name, propertyName = name }) => {
      return !dotDotDotToken && !!propertyName && ts.isIdentifier(propertyName) && PLAIN.has(propertyName.text);
    })
  );
}
