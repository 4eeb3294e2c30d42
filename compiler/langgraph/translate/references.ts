// Brings what a name stands for into the spec: by an import, by a copy, or through the context.
import path from "node:path";
import { contains, descendants, isAssignment, symbolOf, ts } from "../../typescript/index.js";
import { functionAround } from "../read/syntax.js";
import { fromContext } from "./context.js";
import type { Copier } from "./copier.js";
import { argumentFor, declare, initialOfMember } from "./declarations.js";
import type { Snippet, Import } from "./model.js";
import { isConst, isInType, isReference, isTopLevel, rootOf, sidesOf } from "./names.js";
import { runAt } from "./run.js";

/** Nothing if the name can stand as it is. `node` is where it is to stand, if it takes the place of another. */
export function reference(c: Copier, given: ts.Node, node = given): Snippet | undefined {
  const { via, declarations } = c.survey.lookUp(given);
  const name = (sidesOf(given)?.[1] ?? given).getText();
  const [declaration] = declarations;
  const imported = (from: Import): Snippet => c.use(name, { ...from, isType: from.isType || isInType(node) }, node);
  if (!declaration && !via && isReference(given)) c.globals.add(name);
  if (!declaration) return via && ts.isIdentifier(given) ? imported(via) : undefined;
  const roots = [...new Set(declarations.map(rootOf))];
  const root = roots[0]!;
  if (c.isInside(root) && !c.scope.roots.some((one) => one === root && c.copied.has(root))) return undefined;
  if (!isTopLevel(root)) return local(c, node, name, declaration, roots);

  // An index file that passes a name on may load the old graph as well.
  const isDetour = via && c.survey.loadsHome(c.survey.moduleOf(given));
  const source = via && !isDetour ? via : (exportOf(c, declaration) ?? via);
  const isClassType = ts.isClassLikeDeclaration(root) && isInType(node) && !c.survey.isHome(root.getSourceFile());
  const isCopied =
    c.copied.has(root) || c.requirements.classes.has(root) || (!isClassType && roots.some(c.survey.mustCopy));
  if (isCopied && ts.isClassLikeDeclaration(root)) c.requirements.classes.add(root);
  if (source && !isCopied && !isInType(node) && c.survey.loadsHome(root.getSourceFile()))
    c.decide(root, `${name} is imported from here, and this file loads the one with the LangGraph graph`);
  if (source && !isCopied) return ts.isIdentifier(given) ? imported(source) : undefined;
  return copyOf(c, node, ts.getNameOfDeclaration(declaration as ts.Declaration)?.getText() ?? name, roots);
}

function copyOf(c: Copier, node: ts.Node, name: string, roots: ts.Node[]): Snippet | undefined {
  const root = roots[0]!;
  if (holdsGraph(c, root) && !c.isInside(root))
    return c.refuse(node, `${name} builds or holds a LangGraph graph; import that graph, and use run.call on its spec`);
  const copy = c.use(name, { piece: declare(c, name, roots) }, node);
  const isMade = c.requirements.needRun.has(root) && !ts.isFunctionLike(root) && !contains(root, node);
  return isMade ? `${copy}(${runAt(c, node)})` : copy;
}

function holdsGraph({ survey }: Copier, root: ts.Node): boolean {
  const value = ts.isVariableDeclaration(root) && survey.touchesGraph(root) ? survey.valueOf(root.name) : undefined;
  const { builder, compiled } = (value && survey.ev.library.objects.get(value)) ?? {};
  return (builder ?? compiled) !== undefined || survey.ev.library.builders.some(({ site }) => contains(root, site));
}

function exportOf({ survey: { checker } }: Copier, declaration: ts.Node): Import | undefined {
  const file = declaration.getSourceFile();
  const module = checker.getSymbolAtLocation(file);
  const found = checker
    .exportsOf(module)
    .find((one) => checker.targetOf(one).declarations?.some((is) => is === declaration));
  return found && { from: path.resolve(file.fileName), imported: found.name, isType: false, isSource: true };
}

/** A variable of a function that builds the graph. */
function local(c: Copier, node: ts.Node, name: string, declaration: ts.Node, roots: ts.Node[]): Snippet | undefined {
  const root = roots[0]!;
  const given = c.scope.given?.(declaration);
  if (given !== undefined) return given;
  if (ts.isTypeParameterDeclaration(root)) return "any";
  if (c.survey.varies(root) && !isInType(node)) {
    const isConstant = ts.isVariableDeclaration(root) && isConst(root);
    const value = isConstant && root === declaration ? root.initializer : undefined;
    const isStateless = value && (ts.isFunctionLike(value) || c.scope.roots.includes(node));
    if (isStateless) return `(${c.apart(value)})`;
    return c.refuse(
      node,
      `${name} differs from one call or lap of the code that builds the graph to the next; write its value here`,
    );
  }
  if (!ts.isParameterDeclaration(root)) return copyOf(c, node, name, roots);
  const argument = argumentFor(c, root);
  if (!argument) return fromContext(c, node, name, declaration);
  const owner = ts.findAncestor(root, isTopLevel);
  if (owner && ts.getCombinedModifierFlags(owner as ts.Declaration) & ts.ModifierFlags.Export)
    c.decide(argument, `${name} is fixed at what it is given here; if other callers differ, pass it in the context`);
  const isAlias = root === declaration && ts.isIdentifier(argument) && argument !== root.initializer;
  return isAlias ? (reference(c, argument, node) ?? argument.text) : copyOf(c, node, name, roots);
}

/** The class whose instance `this` is, if only parts of that class are copied. */
export function classLeftBehind(c: Copier, node: ts.Node): ts.ClassLikeDeclaration | undefined {
  if (node.kind !== ts.SyntaxKind.ThisKeyword) {
    const [type] = c.survey.lookUp(node).declarations;
    const builds =
      type && ts.isClassLikeDeclaration(type) && c.survey.builders.some(({ site }) => contains(type, site));
    return builds ? type : undefined;
  }
  const owner = ts.findAncestor(
    node,
    (at) => ts.isClassElement(at) || (ts.isFunctionLike(at) && !ts.isArrowFunction(at)),
  );
  return owner && ts.isClassLikeDeclaration(owner.parent) && !c.isInside(owner.parent) ? owner.parent : undefined;
}

/** `this.name`, in a class that builds the graph. A method becomes a function, and a property a variable. */
export function member(c: Copier, node: ts.PropertyAccessExpression): Snippet | undefined {
  const name = node.name.text.replace(/^#/, "");
  const declarations = symbolOf(c.survey.ev, node.name)?.declarations ?? [];
  const [first] = declarations;
  if (!first || ts.isAccessorDeclaration(first))
    return c.refuse(node, `this.${name} is no method or plain property of its class; pass it in the context`);
  if (ts.isParameterDeclaration(first)) return local(c, node, name, first, [first]);
  if (ts.isMethodDeclaration(first) && declarations.some((one) => (one as ts.MethodDeclaration).body))
    return copyOf(c, node, name, declarations);
  const initial = ts.isPropertyDeclaration(first) ? initialOfMember(first) : undefined;
  if (initial && ts.isIdentifier(initial) && !isReassignedMember(first as ts.PropertyDeclaration))
    return reference(c, initial, node) ?? initial.text;
  return initial ? copyOf(c, node, name, [first]) : fromContext(c, node, name, first);
}

/** Whether a property is set outside its constructor. */
export function isReassignedMember({ name, parent }: ts.PropertyDeclaration): boolean {
  const sets = (node: ts.Node): boolean => {
    const operand = ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node) ? node : undefined;
    const isStep = operand && /^(\+\+|--)$/.test(ts.tokenToString(operand.operator)!);
    const target = isAssignment(node) ? node.left : isStep ? operand.operand : undefined;
    const fn = target && functionAround(node);
    return target?.getText() === `this.${name.getText()}` && !(fn && ts.isConstructorDeclaration(fn));
  };
  return descendants(parent, sets).length > 0;
}
