// A value that varies also reaches what it never touches, by deciding which code runs: a branch, a jump or a failure. This
// notes that code, and the variables that it may assign.
import { memo } from "../../graph/collections.js";
import {
  contains,
  descendants,
  isAccess,
  isAssignment,
  mayBeObject,
  methodOf,
  symbolOf,
  ts,
  unwrap,
} from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import {
  catchersOf,
  changedBy,
  changesIn,
  errorsOf,
  isJoinedList,
  itemsAround,
  jumpTargets,
  leavesOnFailure,
} from "./replay-syntax.js";
import type { Origin } from "./values.js";

/** How a variable came to hang on what varies. */
interface Mark {
  origins: Set<Origin>;
  /** The code in which it is assigned. */
  code: ts.Node;
  /** The call in which it was declared, if that is known. Another call has a variable of its own. */
  call: ts.Node | undefined;
}

export class Steering {
  /** The origins that have decided something, each time that they did. */
  readonly log: Origin[] = [];
  private readonly ev: Evaluator;
  /** Called when such code changes an object, which cannot say so. */
  private readonly loseTrack: () => void;
  /** By the code that they decide. */
  private readonly origins = new Map<ts.Node, Set<Origin>>();
  /** By the declaration of a variable. */
  private readonly marks = new Map<ts.Node, Mark[]>();
  /** The `try`s that may fail, after which only their handlers run. */
  private readonly deadEnds = new Set<ts.TryStatement>();
  private readonly changesIn = memo(changesIn);
  private readonly jumpTargets = memo((code: ts.Node): ts.Node[] => jumpTargets(code, this.ev.now.root));

  constructor(ev: Evaluator, loseTrack: () => void) {
    this.ev = ev;
    this.loseTrack = loseTrack;
  }

  /** `code` runs or not by `origins`, and so does what it jumps over. `isBranch`: a plain value assigned in it is tagged anyway. */
  add(code: ts.Node, origins: readonly Origin[], isBranch = false): void {
    this.log.push(...origins);
    this.origins.set(code, new Set([...(this.origins.get(code) ?? []), ...origins]));
    // A pattern calls a getter with no expression whose result could be tagged.
    if (ts.findAncestor(code, ts.isGetAccessorDeclaration)) this.loseTrack();
    for (const change of this.changesIn(code)) this.changed(change, code, origins, isBranch);
    const targets = this.jumpTargets(code);
    for (const target of targets) this.add(target, origins);
    // To return from a loop is to pick one of its items.
    if (targets.some(ts.isFunctionLike)) for (const item of itemsAround(code)) this.mark(item, code, origins);
  }

  /** Whether an expression fails hangs on `origins`. */
  mayFail(node: ts.Node, origins: readonly Origin[]): void {
    if (origins.length === 0) return;
    for (const attempt of [node, ...this.ev.now.sites].flatMap(catchersOf)) {
      if (leavesOnFailure(attempt, this.ev.now.root)) this.deadEnds.add(attempt);
      else this.add(attempt, origins);
      this.caught(attempt, origins);
    }
  }

  /** What a `try` or a call catches comes from `origins`. */
  caught(catcher: ts.Node, origins: readonly Origin[]): void {
    for (const error of errorsOf(catcher)) this.mark(error, error, origins);
  }

  /** A question is reached inside `nodes`, so what their `try`s catch from now on is not of the calls before it. */
  reached(nodes: readonly ts.Node[]): void {
    for (const error of nodes.flatMap(catchersOf).flatMap(errorsOf)) this.marks.delete(error);
  }

  /** An assignment to a pattern gives its variables values that do not say where they come from. */
  unpacked(pattern: ts.Node, origins: readonly Origin[]): void {
    if (!ts.isArrayLiteralExpression(pattern) && !ts.isObjectLiteralExpression(pattern)) return;
    if (descendants(pattern, isAccess).length > 0) this.loseTrack();
    for (const name of descendants(pattern, ts.isIdentifier)) {
      const variable = this.declarationOf(name);
      if (variable) this.mark(variable, pattern, origins);
    }
  }

  /** Whether any of some nodes is in a handler that may see how far its `try` got, where no variable was marked for that. */
  isAfterFailure(nodes: readonly ts.Node[]): boolean {
    const isInFinally = nodes.some((node) => ts.findAncestor(node, isFinally));
    return [...this.deadEnds].some(
      ({ tryBlock, catchClause }) =>
        (isInFinally || nodes.some((node) => contains(catchClause!, node))) && this.changesIn(tryBlock).length > 0,
    );
  }

  /** What decides whether the code at hand runs, by way of the code that `counts`. */
  at(node: ts.Node, counts?: (code: ts.Node) => boolean): Origin[] {
    return this.around([node, ...this.ev.now.sites], counts);
  }

  /** What has decided the value of a variable. */
  of(name: ts.Node): Origin[] {
    const variable = this.marks.size > 0 ? this.declarationOf(name) : undefined;
    const marks = variable && this.marks.get(variable);
    if (!marks) return [];
    const here = this.callOf(variable);
    // Inside a `try`, nothing has failed yet, unless it did in an earlier lap or an earlier call.
    const isUnfailed = (code: ts.Node): boolean =>
      ts.isTryStatement(code) &&
      contains(code.tryBlock, name) &&
      ts.findAncestor(name, (at) => ts.isFunctionLike(at) || ts.isIterationStatement(at, false)) === this.homeOf(name);
    return marks
      .filter(({ call, code }) => (!call || !here || call === here) && !isUnfailed(code))
      .flatMap(({ origins }) => [...origins]);
  }

  /** Sees each expression, for the changes in a function that such code calls. */
  follow(node: ts.Node): void {
    const target = this.origins.size > 0 ? changedBy(node) : undefined;
    const origins = target && !this.isLocal(target) ? this.around(this.ev.now.sites) : [];
    if (origins.length > 0) this.changed(node, node, origins, false);
  }

  /** The function that declares the variable in which a change is made. */
  homeOf(target: ts.Node): ts.Node | undefined {
    return ts.findAncestor(this.declarationOf(rootOf(target)), ts.isFunctionLike);
  }

  private around(nodes: readonly ts.Node[], counts: (code: ts.Node) => boolean = () => true): Origin[] {
    const found: Origin[] = [];
    for (const node of this.origins.size > 0 ? nodes : [])
      for (let at = node; !ts.isSourceFile(at); at = at.parent)
        if (this.origins.has(at) && counts(at)) found.push(...this.origins.get(at)!);
    return found;
  }

  private changed(change: ts.Node, code: ts.Node, origins: readonly Origin[], isBranch: boolean): void {
    const { checker, sources } = this.ev;
    const target = changedBy(change)!;
    const root = rootOf(target);
    const variable = this.declarationOf(root);
    if (variable && (root === target || isJoinedList(sources, root))) return this.mark(variable, code, origins);
    // What is looked up in a module's cache is a setting.
    if (variable && isOfModule(variable) && methodOf(change) === "set") return;
    if (!isBranch || !isAssignment(change) || mayBeObject(checker, checker.getTypeAtLocation(change.right)))
      this.loseTrack();
  }

  private mark(variable: ts.Node, code: ts.Node, origins: readonly Origin[]): void {
    const call = this.callOf(variable);
    const marks = this.marks.get(variable) ?? [];
    const same = marks.find((one) => one.code === code && one.call === call);
    if (same) for (const one of origins) same.origins.add(one);
    else this.marks.set(variable, [...marks, { origins: new Set(origins), code, call }]);
  }

  /** The call that is under way of the function that declares a variable. */
  private callOf(variable: ts.Node): ts.Node | undefined {
    const { stack, sites } = this.ev.now;
    return sites[stack.lastIndexOf(ts.findAncestor(variable, ts.isFunctionLike)!)];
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
  return isAccess(node) ? rootOf(unwrap(node.expression)) : node;
}

function isFinally(node: ts.Node): boolean {
  return ts.isBlock(node) && ts.isTryStatement(node.parent) && node.parent.finallyBlock === node;
}

function isOfModule(variable: ts.Node): boolean {
  const isOwn = !variable.getSourceFile().isDeclarationFile;
  return isOwn && ts.isVariableDeclaration(variable) && !ts.findAncestor(variable, ts.isFunctionLike);
}
