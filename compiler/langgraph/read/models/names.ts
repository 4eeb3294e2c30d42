// The project's code by the names that it defines and assigns to, for what no type leads to.
import { groupBy, lazy } from "../../../graph/collections.js";
import { descendants, isAccess, isAssignment, methodOf, ts, unwrap, type Program } from "../../../typescript/index.js";

/** `value` is assigned to `target`, or is put inside it. */
export interface Assignment {
  target: ts.Node;
  value: ts.Node;
  inside?: { key: string | undefined };
}

export interface NameIndex {
  /** The methods and the properties of classes and object literals. */
  members(name: string): ts.Node[];
  assignments(name: string): Assignment[];
}

const STORES = /^(push|unshift|splice|set|add)$/;

export function indexNames(program: Program): NameIndex {
  const isMember = (node: ts.Node): boolean =>
    (ts.isClassElement(node) || ts.isObjectLiteralElement(node)) && node.name !== undefined;
  const nodes = lazy(() =>
    program
      .codeFiles()
      .flatMap((file) => descendants(file, (at) => isMember(at) || isAssignment(at) || STORES.test(methodOf(at)))),
  );
  const members = lazy(() => groupBy(nodes().filter(isMember), (node) => nameOf((node as ts.ClassElement).name!)));
  const assignments = lazy(() => groupBy(nodes().flatMap(assignmentsAt), ({ target }) => nameOf(target)));
  return { members: (name) => members().get(name) ?? [], assignments: (name) => assignments().get(name) ?? [] };
}

export function nameOf(node: ts.Node): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  return ts.isMemberName(node) || ts.isStringLiteralLikeNode(node) ? node.text : undefined;
}

function assignmentsAt(node: ts.Node): Assignment[] {
  if (ts.isCallExpression(node)) {
    const target = unwrap((unwrap(node.expression) as ts.PropertyAccessExpression).expression);
    const stored = methodOf(node) === "set" ? node.arguments.slice(1) : node.arguments;
    return stored.map((value) => ({ target, value, inside: { key: undefined } }));
  }
  if (!isAssignment(node)) return [];
  const [target, value] = [unwrap(node.left), node.right];
  // The parts of a pattern are not told apart: the pattern itself, which is not traced, stands for each.
  if (ts.isArrayLiteralExpression(target) || ts.isObjectLiteralExpression(target))
    return descendants(target, ts.isIdentifier).map((name) => ({ target: name, value: node.operatorToken }));
  const inside = isAccess(target)
    ? [{ target: unwrap(target.expression), value, inside: { key: nameOf(target) } }]
    : [];
  return [{ target, value }, ...inside];
}
