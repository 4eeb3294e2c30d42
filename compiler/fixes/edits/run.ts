// The `run` that a fix can use at some place.
import { descendants, propertyType, ts, usesOf } from "../../typescript/index.js";
import type { Checker, Sources, Type } from "../../typescript/index.js";
import { isGraphcs, type Named } from "./imports.js";
import { keyOf } from "./lists.js";
import { insertion, wrapping } from "./text.js";

export function isRun(sources: Sources, type: Type | undefined): boolean {
  const declaration = type?.symbol?.declarations?.[0];
  return type?.symbol?.name === "Run" && !!declaration && sources.isGraphc(declaration);
}

/** The name of the nearest `run`. A node that is written in place and takes none is given one. */
export function runAt(sources: Sources, place: ts.Node): Named | undefined {
  const { checker } = sources;
  for (let fn = ts.findAncestor(place, ts.isFunctionLike); fn; fn = ts.findAncestor(fn.parent, ts.isFunctionLike)) {
    const parameter = fn.parameters.find((one) => isRun(sources, checker.getTypeAtLocation(one)));
    if (parameter) {
      const name = parameter.name.getText();
      const isNamed =
        ts.isIdentifier(parameter.name) && checker.bindingAt(name, place, "value")?.valueDeclaration === parameter;
      return isNamed ? { name, edits: [] } : undefined;
    }
    const offered = expectedOf(checker, fn).flatMap((type) => type.getCallSignatures()[0]?.parameters[1] ?? []);
    if (offered.some((one) => isRun(sources, checker.getTypeOfSymbol(one)))) return addingRun(fn);
  }
  return undefined;
}

function addingRun(fn: ts.SignatureDeclaration): Named | undefined {
  const [first, second] = fn.parameters;
  const isTaken =
    descendants(
      fn,
      (name) => ts.isIdentifier(name) && /^(run|_s)$/.test(name.text) && name !== first?.name && name !== fn.name,
    ).length > 0;
  if (second || first?.dotDotDotToken || isTaken) return undefined;
  if (first && ts.isArrowFunction(fn) && !fn.getChildren().some(({ kind }) => kind === ts.SyntaxKind.OpenParenToken))
    return { name: "run", edits: wrapping(first, "(", ", run)") };
  return {
    name: "run",
    edits: [first ? insertion(fn, first.end, ", run") : insertion(fn, fn.parameters.pos, "_s, run")],
  };
}

/** The types that the place of a function lets it have. */
function expectedOf(checker: Checker, fn: ts.SignatureDeclaration): Type[] {
  const members = (type: Type | undefined): Type[] => (type ? checker.membersOf(type) : []);
  if (ts.isArrowFunction(fn) || ts.isFunctionExpression(fn)) return members(checker.getContextualType(fn));
  if (!ts.isMethodDeclaration(fn) || !ts.isObjectLiteralExpression(fn.parent)) return [];
  return members(checker.getContextualType(fn.parent)).flatMap((object) =>
    members(propertyType(checker, object, keyOf(fn) ?? "")),
  );
}

/** Whether a function is only ever handed to graphc, so that no code of the user's calls it or rests on its type. */
export function isHandedOver(sources: Sources, fn: ts.Node): boolean {
  const isGiven = (value: ts.Node): boolean => {
    const { parent } = value;
    if (ts.isCallExpression(parent)) return parent.expression !== value && isGraphcs(sources, parent.expression);
    if (ts.isVariableDeclaration(parent)) return !parent.type && usesOf(sources, parent).every(isGiven);
    if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent) || ts.isSpreadAssignment(parent))
      return isGiven(parent.parent);
    return ts.isObjectLiteralExpression(parent) && isGiven(parent);
  };
  return ts.isFunctionDeclaration(fn) ? usesOf(sources, fn).every(isGiven) : isGiven(fn);
}
