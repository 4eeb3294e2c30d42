// Follows a variable's value to every name that it can go by, to find where it is changed in place. This goes by syntax and
// knows nothing of paths or of order, so it also covers the code that the evaluator never enters, such as a tool.
import { groupBy, memo } from "../../graph/collections.js";
import {
  hasBody,
  isAccess,
  isAssignment,
  isWrapper,
  mayBeObject,
  symbolOf,
  ts,
  unwrap,
  usesOf,
} from "../../typescript/index.js";
import type { Checker, Sources, Type } from "../../typescript/index.js";

/** `undefined` stands for any key or index. */
type Key = string | undefined;

/** How an expression stands to the value. */
interface Reach {
  /** It is this part of the value, */
  path: readonly Key[];
  /** or a new container that has the part under these keys, the outermost last. */
  around: readonly Key[];
  /** It has been through code that may have handed on anything inside the part, or wrapped it. */
  isLoose: boolean;
}

export interface InPlaceChange extends Omit<Reach, "around"> {
  /** The property that is assigned, or the call. */
  site: ts.Node;
  /** What is changed. */
  target: ts.Node;
  key: Key;
}

const DEEPEST = 5;
export const CHANGES_ITSELF = /^(push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|set|add|delete|clear)$/;
const GIVES_EACH_ITEM = /^(forEach|map|flatMap|filter|find|some|every)$/;
const STORES = /^(push|unshift|splice|fill|set|add)$/;
export const CHANGES_ITS_ARGUMENT =
  /^(Object\.(assign|definePropert(y|ies)|setPrototypeOf)|Reflect\.(set|de\w+Property))$/;
const COPIES_ONE_LEVEL = /^(Object\.(values|entries|fromEntries|assign|groupBy)|Array\.from|Map\.groupBy|Set|Map)$/;
const KEEPS_NOTHING = /^(structuredClone|Object\.keys|(JSON|console|Math)\.\w+)$/;

/** `exists` says whether the value has a container at a path. */
export function changesTo(
  sources: Sources,
  declaration: ts.Node,
  exists = (_: Reach["path"]): boolean => true,
): InPlaceChange[] {
  return searchFrom(sources, declaration, exists).run();
}

/** Whether `changesTo` would find any. It stops at the first. */
export function isChanged(sources: Sources, declaration: ts.Node): boolean {
  return searchFrom(sources, declaration, () => true).run(1).length > 0;
}

function searchFrom(sources: Sources, declaration: ts.Node, exists: (path: Reach["path"]) => boolean): Search {
  const search = new Search(sources, exists);
  const whole = { path: [], around: [], isLoose: false };
  search.toUses(declaration, whole);
  const literal = ts.isVariableDeclaration(declaration) && declaration.initializer && unwrap(declaration.initializer);
  if (literal && ts.isObjectLiteralExpression(literal))
    for (const member of literal.properties)
      search.toThis(ts.isPropertyAssignment(member) ? member.initializer : member, whole);
  const type = literal || declaration;
  if (ts.isClassLikeDeclaration(type)) search.toOwnNames(type, whole);
  return search;
}

export function isStatic(member: ts.ClassElement): boolean {
  return (ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static) !== 0;
}

function textOf(name: ts.Node): Key {
  return ts.isStringLiteralLikeNode(name) || ts.isMemberName(name) ? name.text : undefined;
}

function keyOf(access: ts.AccessExpression): Key {
  if (ts.isPropertyAccessExpression(access)) return access.name.text;
  return ts.isStringLiteralLikeNode(access.argumentExpression) ? access.argumentExpression.text : undefined;
}

/** Whether an expression is assigned to, on its own or in a pattern. */
export function isWritten(node: ts.Node): boolean {
  const { parent } = node;
  if (isAssignment(parent)) return parent.left === node;
  if (ts.isForOfStatement(parent) || ts.isForInStatement(parent)) return parent.initializer === node;
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent))
    return parent.operator === ts.SyntaxKind.PlusPlusToken || parent.operator === ts.SyntaxKind.MinusMinusToken;
  if (ts.isPropertyAssignment(parent)) return parent.initializer === node && isWritten(parent.parent);
  if (ts.isShorthandPropertyAssignment(parent) || ts.isSpreadAssignment(parent) || ts.isSpreadElement(parent))
    return isWritten(parent.parent);
  return (
    ts.isDeleteExpression(parent) || ((isWrapper(parent) || ts.isArrayLiteralExpression(parent)) && isWritten(parent))
  );
}

function member(reach: Reach, key: Key): Reach | undefined {
  const { path, around, isLoose } = reach;
  if (around.length === 0) return isLoose ? reach : { path: [...path, key], around, isLoose: path.length >= DEEPEST };
  const under = around.at(-1);
  return under === undefined || key === undefined || under === key
    ? { ...reach, around: around.slice(0, -1) }
    : undefined;
}

function wrapped(reach: Reach | undefined, key: Key): Reach | undefined {
  return reach && (reach.around.length < DEEPEST ? { ...reach, around: [...reach.around, key] } : loose(reach));
}

function loose(reach: Reach | undefined): Reach | undefined {
  return reach && { path: reach.path, around: [], isLoose: true };
}

class Search {
  private readonly sources: Sources;
  private readonly exists: (path: Reach["path"]) => boolean;
  private readonly seen = new Map<ts.Node, Set<string>>();
  private readonly queue: [ts.Node, Reach][] = [];
  private readonly changes: InPlaceChange[] = [];

  constructor(sources: Sources, exists: Search["exists"]) {
    this.sources = sources;
    this.exists = exists;
  }

  run(enough = Infinity): InPlaceChange[] {
    for (const [node, reach] of this.queue) {
      if (this.changes.length >= enough) break;
      this.follow(node, reach);
    }
    return this.changes;
  }

  private isNew(node: ts.Node, reach: Reach): boolean {
    const seen = this.seen.get(node) ?? new Set();
    this.seen.set(node, seen);
    return seen.size < seen.add(JSON.stringify(reach)).size && this.exists(reach.path);
  }

  private to(node: ts.Node, reach: Reach | undefined): void {
    if (reach && this.isNew(node, reach)) this.queue.push([node, reach]);
  }

  toUses(declaration: ts.Node | undefined, reach: Reach | undefined): void {
    if (!declaration || !reach || !this.isNew(declaration, reach)) return;
    for (const use of usesOf(this.sources, declaration)) this.to(use, reach);
  }

  toThis(fn: ts.Node, reach: Reach): void {
    if (ts.isFunctionLike(fn)) this.toThisIn(fn, reach);
  }

  /** Inside a class, it goes by its own name, and by `this` in whatever is static. */
  toOwnNames(type: ts.ClassLikeDeclaration, reach: Reach): void {
    if (type.name) this.toUses(type, reach);
    for (const part of type.members)
      if (ts.isClassStaticBlockDeclaration(part) || isStatic(part)) this.toThisIn(part, reach);
  }

  private toThisIn(home: ts.Node, reach: Reach): void {
    const visit = (node: ts.Node): void => {
      if (node.kind === ts.SyntaxKind.ThisKeyword) this.to(node, reach);
      else if (!ts.isFunctionLike(node) || ts.isArrowFunction(node)) node.forEachChild(visit);
    };
    home.forEachChild(visit);
  }

  private toNames(name: ts.BindingName, reach: Reach | undefined): void {
    if (!reach) return;
    if (ts.isIdentifier(name)) return this.toUses(name.parent, reach);
    for (const element of name.elements) {
      if (!element.name) continue;
      const key = ts.isObjectBindingPattern(name) ? textOf(element.propertyName ?? element.name) : undefined;
      this.toNames(
        element.name,
        element.dotDotDotToken ? wrapped(member(reach, undefined), undefined) : member(reach, key),
      );
    }
  }

  /** The value is stored in a variable, a property or a pattern of those. */
  private toPlace(target: ts.Expression, reach: Reach | undefined): void {
    const place = unwrap(target);
    if (ts.isIdentifier(place) || ts.isPropertyAccessExpression(place)) {
      const declaration = symbolOf(this.sources, place)?.valueDeclaration;
      if (declaration && !declaration.getSourceFile().isDeclarationFile) this.toUses(declaration, reach);
    }
    if (isAccess(place)) this.toPlace(place.expression, wrapped(reach, keyOf(place)));
    else if (ts.isArrayLiteralExpression(place)) for (const item of place.elements) this.toPlace(item, loose(reach));
    else if (ts.isObjectLiteralExpression(place))
      for (const one of place.properties)
        this.toPlace(
          ts.isPropertyAssignment(one)
            ? one.initializer
            : ts.isSpreadAssignment(one)
              ? one.expression
              : (one.name as ts.Identifier),
          loose(reach),
        );
  }

  private record(site: ts.Node, target: ts.Node, { path, around, isLoose }: Reach, key: Key): void {
    if (around.length === 0) this.changes.push({ site, target: unwrap(target as ts.Expression), path, isLoose, key });
  }

  private follow(node: ts.Node, reach: Reach): void {
    const { parent } = node;
    if (reach.isLoose && !mayBeObject(this.sources.checker, this.sources.checker.getTypeAtLocation(node))) return;
    if (isAccess(parent)) {
      if (parent.expression === node) this.followAccess(parent, reach);
    } else if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) {
      if (parent.expression === node) this.to(parent, loose(reach));
      else this.followArgument(parent, node, reach);
    } else if (ts.isVariableDeclaration(parent) || ts.isParameterDeclaration(parent) || ts.isBindingElement(parent)) {
      if (parent.initializer === node) this.toNames(parent.name!, reach);
    } else if (ts.isPropertyDeclaration(parent) || ts.isExportAssignment(parent)) this.toUses(parent, reach);
    else if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent))
      this.to(parent.parent, wrapped(reach, textOf(parent.name)));
    else if (ts.isArrayLiteralExpression(parent)) this.to(parent, wrapped(reach, undefined));
    else if (ts.isSpreadAssignment(parent))
      this.to(parent.parent, reach.around.length > 0 ? reach : wrapped(member(reach, undefined), undefined));
    else if (ts.isSpreadElement(parent)) this.to(parent, member(reach, undefined));
    else if (ts.isForOfStatement(parent) && parent.expression === node) {
      const { initializer } = parent;
      if (ts.isVariableDeclarationList(initializer))
        this.toNames(initializer.declarations[0]!.name, member(reach, undefined));
      else this.toPlace(initializer, member(reach, undefined));
    } else if (
      ts.isReturnStatement(parent) ||
      ts.isYieldExpression(parent) ||
      (ts.isArrowFunction(parent) && parent.body === node)
    ) {
      // A function stands for what it returns.
      const fn = ts.findAncestor(parent, ts.isFunctionLike)!;
      if (ts.isExpression(fn)) this.to(fn, wrapped(reach, undefined));
      else this.toUses(fn, ts.isGetAccessorDeclaration(fn) ? reach : wrapped(reach, undefined));
    } else if (isAssignment(parent)) {
      if (parent.right === node) this.toPlace(parent.left, reach);
      this.to(parent, reach);
    } else if (
      isWrapper(parent) ||
      ts.isAwaitExpression(parent) ||
      ts.isConditionalExpression(parent) ||
      isChoice(parent)
    )
      this.to(parent, reach);
  }

  private followAccess(access: ts.AccessExpression, reach: Reach): void {
    const key = keyOf(access);
    const call = access.parent;
    if (isWritten(access)) this.record(access, access.expression, reach, key);
    if (!ts.isCallExpression(call) || call.expression !== access) return this.to(access, member(reach, key));
    const method = this.functionOf(call);
    if (method) this.toThis(method, reach);
    if (method || !this.sources.isLibraryMember(access)) this.to(access, member(reach, key));
    if (method) return;
    if (CHANGES_ITSELF.test(key ?? "")) this.record(call, access.expression, reach, undefined);
    const items = member(reach, undefined);
    this.toCallbacks(
      call,
      loose(items),
      GIVES_EACH_ITEM.test(key ?? "") && this.isArray(access.expression) ? items : undefined,
    );
    if (/^(sort|reverse|fill|set|add)$/.test(key ?? "")) this.to(call, reach);
    else if (/^(filter|slice|concat|toSorted|toReversed)$/.test(key ?? "")) this.to(call, wrapped(items, undefined));
    else if (!/^(map|flatMap|forEach)$/.test(key ?? "")) this.to(call, loose(items));
  }

  private followArgument(call: ts.CallExpression | ts.NewExpression, argument: ts.Node, reach: Reach): void {
    const { checker } = this.sources;
    const name = call.expression.getText();
    const place = call.arguments!.indexOf(argument as ts.Expression);
    const declaration = checker.getResolvedSignature(call)?.declaration;
    if (KEEPS_NOTHING.test(name) || (declaration && this.sources.isGraphc(declaration))) return;
    const fn = this.functionOf(call);
    const isMapping =
      ts.isFunctionLike(argument) &&
      ts.isPropertyAccessExpression(call.expression) &&
      call.expression.name.text === "map";
    // A list of what a function returns holds the value as that function does.
    if (isMapping && !fn) return this.to(call, reach);
    const isTarget = place === 0 && CHANGES_ITS_ARGUMENT.test(name);
    const handed = COPIES_ONE_LEVEL.test(name) && !isTarget ? member(reach, undefined) : reach;
    // What a package gives back is its own, unless its type says that it is what went in.
    const handsOn =
      !declaration || this.sources.isLibrary(declaration) || (declaration.typeParameters?.length ?? 0) > 0;
    if (fn ?? handsOn) this.toCallbacks(call, loose(handed));
    if (fn) {
      const parameters = fn.parameters.filter(({ name: own }) => own.getText() !== "this");
      const isPlaced =
        !call.arguments!.slice(0, place + 1).some(ts.isSpreadElement) &&
        parameters[place]?.dotDotDotToken === undefined;
      if (isPlaced && parameters[place]) this.toNames(parameters[place].name, reach);
      else for (const parameter of parameters) this.toNames(parameter.name, loose(reach));
      return;
    }
    if (isTarget) this.record(call, argument, reach, undefined);
    else if (CHANGES_ITS_ARGUMENT.test(name)) this.toPlace(call.arguments![0]!, wrapped(handed, undefined));
    if (ts.isPropertyAccessExpression(call.expression) && STORES.test(call.expression.name.text))
      this.toPlace(call.expression.expression, wrapped(loose(reach), undefined));
    if (handsOn) this.to(call, isTarget ? reach : loose(handed));
    else if (!declaration.getSourceFile().isDeclarationFile) this.toLookalikes(call, place, reach);
  }

  /** Whatever is given a function beside the value may call it with any part of that. `first` may say more. */
  private toCallbacks(call: ts.CallExpression | ts.NewExpression, reach: Reach | undefined, first?: Reach): void {
    for (const argument of call.arguments ?? []) {
      const signature = ts.isLiteralExpression(argument)
        ? undefined
        : this.sources.checker.getTypeAtLocation(argument).getCallSignatures()[0];
      withBody(signature?.declaration)?.parameters.forEach(({ name }, place) =>
        this.toNames(name, (place === 0 && first) || reach),
      );
    }
  }

  /** A call of a function that is known by a type of the project's own may be of any that is written as one of that type. */
  private toLookalikes(call: ts.CallExpression | ts.NewExpression, place: number, reach: Reach): void {
    const { checker, files } = this.sources;
    const type = checker.getTypeAtLocation(call.expression).getNonNullableType();
    for (const file of files)
      for (const fn of writtenAs(checker, file, place).get(type) ?? []) this.toNames(fn.parameters[place]!.name, reach);
  }

  private isArray(node: ts.Node): boolean {
    return this.sources.checker.isArrayLikeType(this.sources.checker.getTypeAtLocation(node));
  }

  private functionOf(call: ts.CallExpression | ts.NewExpression): ts.FunctionLikeDeclaration | undefined {
    const named = symbolOf(this.sources, unwrap(call.expression))?.declarations ?? [];
    const given = named.map((one) =>
      ts.isVariableDeclaration(one) && one.initializer ? unwrap(one.initializer) : one,
    );
    return [...given, this.sources.checker.getResolvedSignature(call)?.declaration].map(withBody).find(Boolean);
  }
}

type Written = Map<Type | undefined, (ts.ArrowFunction | ts.FunctionExpression)[]>;
const written = new WeakMap<Checker, (file: ts.SourceFile) => (place: number) => Written>();

/** The function expressions of a file that have a parameter at some place, by the type that is expected of each. */
function writtenAs(checker: Checker, file: ts.SourceFile, place: number): Written {
  const index = (root: ts.SourceFile): ((place: number) => Written) => {
    const all: (ts.ArrowFunction | ts.FunctionExpression)[] = [];
    const visit = (node: ts.Node): void => {
      if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) all.push(node);
      node.forEachChild(visit);
    };
    visit(root);
    return memo((at) =>
      groupBy(
        all.filter(({ parameters }) => parameters[at]),
        (fn) => checker.getContextualType(fn)?.getNonNullableType(),
      ),
    );
  };
  if (!written.has(checker)) written.set(checker, memo(index));
  return written.get(checker)!(file)(place);
}

function withBody(node: ts.Node | undefined): ts.FunctionLikeDeclaration | undefined {
  return hasBody(node) ? node : undefined;
}

/** An operator whose result is one of its operands. */
function isChoice(node: ts.Node): boolean {
  return ts.isBinaryExpression(node) && /^(\|\||&&|\?\?|,)$/.test(node.operatorToken.getText());
}
