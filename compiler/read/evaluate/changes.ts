// Finds where code assigns to a variable or a field of a class. One that changes is no constant.
import { symbolOf, ts, type Checker, type Sources } from "../../typescript/index.js";
import { isWritten } from "./aliases.js";

const found = new WeakMap<Checker, Map<ts.SourceFile, Map<ts.Node, ts.Node[]>>>();

/** The names that one file assigns to, by their declarations. */
function assignmentsIn(sources: Sources, file: ts.SourceFile): Map<ts.Node, ts.Node[]> {
  const files = found.get(sources.checker) ?? new Map<ts.SourceFile, Map<ts.Node, ts.Node[]>>();
  found.set(sources.checker, files);
  const assignments = files.get(file) ?? new Map<ts.Node, ts.Node[]>();
  const visit = (node: ts.Node): void => {
    const isName = ts.isIdentifier(node) || ts.isPropertyAccessExpression(node);
    const declaration = isName && isWritten(node) ? symbolOf(sources, node)?.valueDeclaration : undefined;
    if (declaration && !assignments.get(declaration)?.push(node)) assignments.set(declaration, [node]);
    node.forEachChild(visit);
  };
  if (!files.has(file)) visit(file);
  files.set(file, assignments);
  return assignments;
}

export function isReassigned(sources: Sources, declaration: ts.Node, where: "anywhere" | "in a closure"): boolean {
  const home = ts.findAncestor(declaration, ts.isFunctionLike);
  const names = assignmentsIn(sources, declaration.getSourceFile()).get(declaration) ?? [];
  return names.some((name) => where === "anywhere" || ts.findAncestor(name, ts.isFunctionLike) !== home);
}

/** Whether a function or a class is assigned to under its own name. `exports.f = f` only hands it on. */
export function isRebound(sources: Sources, declaration: ts.Node): boolean {
  return assignmentsIn(sources, declaration.getSourceFile()).get(declaration)?.some(ts.isIdentifier) ?? false;
}

/** Whether a field of a class is assigned after its instance is made. */
export function isSetLater(sources: Sources, field: ts.Node): boolean {
  return sources.files
    .flatMap((file) => assignmentsIn(sources, file).get(field) ?? [])
    .some((name) => ts.findAncestor(name, ts.isFunctionLike)?.kind !== ts.SyntaxKind.Constructor);
}
