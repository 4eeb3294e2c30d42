// A value that varies also reaches what it never touches, by deciding which code runs: a branch, a jump or a failure. This
// notes that code, and the variables that it may assign.
import { isAssignment, mayBeObject, symbolOf, ts, unwrap } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { catchersOf, changedBy, changesIn, jumpTargets } from "./replay-syntax.js";
import type { Origin } from "./values.js";

export class Steering {
  /** Such code has changed an object, which cannot say so. */
  hasLostTrack = false;
  /** The origins that have decided something, each time that they did. */
  readonly log: Origin[] = [];
  private readonly ev: Evaluator;
  /** By the code that they decide, or by the variable that it assigns. */
  private readonly origins = new Map<ts.Node, Set<Origin>>();
  private readonly variables = new Map<ts.Node, Set<Origin>>();

  constructor(ev: Evaluator) {
    this.ev = ev;
  }

  /** `code` runs or not by `origins`, and so does what it jumps over. `isBranch`: a plain value assigned in it is tagged anyway. */
  add(code: ts.Node, origins: readonly Origin[], isBranch = false): void {
    this.log.push(...origins);
    if (!addTo(this.origins, code, origins)) return;
    // A pattern calls a getter with no expression whose result could be tagged.
    this.hasLostTrack ||= ts.findAncestor(code, ts.isGetAccessorDeclaration) !== undefined;
    for (const change of changesIn(code)) this.changed(change, origins, isBranch);
    for (const target of jumpTargets(code, this.ev.now.root)) this.add(target, origins);
  }

  /** Whether an expression fails hangs on `origins`. */
  mayFail(node: ts.Node, origins: readonly Origin[]): void {
    if (origins.length === 0) return;
    for (const attempt of [node, ...this.ev.now.sites].flatMap(catchersOf)) this.add(attempt, origins);
  }

  /** What decides whether the code at hand runs. */
  at(node: ts.Node): Origin[] {
    return this.around([node, ...this.ev.now.sites]);
  }

  /** What has decided the value of a variable. */
  of(name: ts.Node): Origin[] {
    const declaration = this.variables.size > 0 ? this.declarationOf(name) : undefined;
    return [...((declaration && this.variables.get(declaration)) ?? [])];
  }

  /** Sees each expression, for the changes in a function that such code calls. */
  follow(node: ts.Node): void {
    const target = this.origins.size > 0 ? changedBy(node) : undefined;
    const origins = target && !this.isLocal(target) ? this.around(this.ev.now.sites) : [];
    if (origins.length > 0) this.changed(node, origins, false);
  }

  /** The function that declares the variable in which a change is made. */
  homeOf(target: ts.Node): ts.Node | undefined {
    return ts.findAncestor(this.declarationOf(rootOf(target)), ts.isFunctionLike);
  }

  private around(nodes: readonly ts.Node[]): Origin[] {
    const found: Origin[] = [];
    for (const node of this.origins.size > 0 ? nodes : [])
      ts.findAncestor(node, (at) => (found.push(...(this.origins.get(at) ?? [])), false));
    return found;
  }

  private changed(change: ts.Node, origins: readonly Origin[], isBranch: boolean): void {
    const { checker } = this.ev;
    const variable = this.declarationOf(changedBy(change)!);
    if (variable) addTo(this.variables, variable, origins);
    else
      this.hasLostTrack ||=
        !isBranch || !isAssignment(change) || mayBeObject(checker, checker.getTypeAtLocation(change.right));
  }

  /** Whether only the running function can see a change. */
  private isLocal(target: ts.Node): boolean {
    const root = rootOf(target);
    const declaration = this.declarationOf(root);
    if (!declaration || ts.findAncestor(declaration, ts.isFunctionLike) !== ts.findAncestor(target, ts.isFunctionLike))
      return false;
    const made = ts.isVariableDeclaration(declaration) && declaration.initializer && unwrap(declaration.initializer);
    const isNew =
      !!made && (ts.isArrayLiteralExpression(made) || ts.isObjectLiteralExpression(made) || ts.isNewExpression(made));
    return root === target || (isNew && root.parent === target);
  }

  private declarationOf(name: ts.Node): ts.Node | undefined {
    return ts.isIdentifier(name) ? symbolOf(this.ev, name)?.valueDeclaration : undefined;
  }
}

function rootOf(node: ts.Node): ts.Node {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)
    ? rootOf(unwrap(node.expression))
    : node;
}

/** Gives whether any was new. */
function addTo(all: Map<ts.Node, Set<Origin>>, key: ts.Node, origins: readonly Origin[]): boolean {
  const before = all.get(key) ?? new Set();
  const after = new Set([...before, ...origins]);
  all.set(key, after);
  return after.size > before.size;
}
