// Traces an expression by syntax alone, to all that the code can put there. It serves where the evaluator has lost sight
// of a value, or does not enter a function.
import { memo } from "../../../graph/collections.js";
import {
  baseOf,
  descendants,
  hasBody,
  isAccess,
  isWrapper,
  symbolOf,
  syntaxPart,
  ts,
  unwrap,
} from "../../../typescript/index.js";
import type { Binding, Checker, Sources } from "../../../typescript/index.js";
import { stubAt } from "../stubs.js";
import { costOfCall, resultOfCall, type OwnCode, type TracedCall } from "./calls.js";
import { loadedBy, moduleAt, packageExport } from "./imports.js";
import { indexNames, nameOf, type NameIndex } from "./names.js";
import { kindOfExport } from "./packages.js";
import { ANY_KEY, memberOf, orElse, PLAIN, runnable, UNKNOWN, type Entry, type Provenance } from "./provenance.js";

const { SyntaxKind } = ts;

const CHOICES = new Set([SyntaxKind.QuestionQuestionToken, SyntaxKind.BarBarToken, SyntaxKind.AmpersandAmpersandToken]);
/** The globals of a host that no stub declares. */
const GLOBALS =
  /^(undefined|fetch|(set|clear)(Timeout|Interval|Immediate)|queueMicrotask|URL|URLSearchParams|Buffer|crypto|performance|Abort(Controller|Signal)|Text(En|De)coder|Headers|Request|Response|FormData|Blob|File|atob|btoa|Deno|Bun|__dirname|__filename)$/;

export class Tracer implements OwnCode {
  private readonly sources: Sources;
  private readonly checker: Checker;
  private readonly names: NameIndex;

  constructor(sources: Sources) {
    this.sources = sources;
    this.checker = sources.checker;
    this.names = indexNames(sources.program);
  }

  /** An expression, a declaration or a type. */
  readonly trace = acyclic(UNKNOWN, (node: ts.Node): Provenance[] => [
    ...new Set(ts.isTypeNode(node) && !isWrapper(node) ? this.ofType(node) : this.ofNode(node)),
  ]);

  /** A collection may be spread into itself, as in `all = { ...all, more }`. */
  private readonly itemsOf = acyclic(UNKNOWN, (spread: ts.Node): Provenance[] => memberOf(this.trace(spread), ANY_KEY));

  readonly mayCallModel = memo((code: ts.Node): boolean => {
    const reached = new Set([code]);
    for (const node of reached) {
      const { isDirect, runs } = this.scan(node);
      if (isDirect) return true;
      for (const other of runs) reached.add(other);
    }
    return false;
  });

  readonly returnedBy = acyclic(UNKNOWN, (code: ts.Node): Provenance[] => {
    if (ts.isClassLikeDeclaration(code)) return this.instanceOf(code);
    const { body, type, asteriskToken } = code as ts.FunctionLikeDeclaration;
    if (!body || asteriskToken) return UNKNOWN;
    const isOwn = (at: ts.Node): boolean => ts.isReturnStatement(at) && ts.findAncestor(at, ts.isFunctionLike) === code;
    const results = ts.isBlock(body)
      ? descendants(body, isOwn).flatMap((at) => (at as ts.ReturnStatement).expression ?? [])
      : [body];
    return results.length === 0 ? PLAIN : this.orAnnotated(results.flatMap(this.trace), type);
  });

  named(key: string): Provenance[] {
    const assigned = this.names.assignments(key).filter(({ target, inside }) => !inside && isAccess(target));
    return [...this.names.members(key), ...assigned.map(({ value }) => value)].flatMap(this.trace);
  }

  /** The methods of subclasses that may run in the place of one. */
  overridesOf(method: ts.Node): ts.Node[] {
    const descends = (type: ts.Node, depth = 0): boolean =>
      depth < 8 &&
      this.basesOf(type).some(
        (base) => base.kind === "code" && (base.node === method.parent || descends(base.node, depth + 1)),
      );
    const name = ts.isClassElement(method) && method.name && nameOf(method.name);
    return name ? this.names.members(name).filter((other) => other !== method && descends(other.parent)) : [];
  }

  /** Whether some code, or any that it names, has a text. */
  mentions(code: ts.Node, text: RegExp, outside?: RegExp): boolean {
    const reached = new Set([code]);
    for (const node of reached) {
      if (node !== code && outside?.test(node.getText())) continue;
      if (text.test(node.getText())) return true;
      for (const name of descendants(node, ts.isIdentifier)) {
        const declaration = symbolOf(this.sources, name)?.valueDeclaration;
        if (declaration && !declaration.getSourceFile().isDeclarationFile) reached.add(declaration);
      }
    }
    return false;
  }

  /** Whether some code may call a model itself, and the other code that it may run. */
  private readonly scan = acyclic({ isDirect: true, runs: [] as ts.Node[] }, (code: ts.Node) => {
    const isCall = (at: ts.Node): boolean => ts.isCallOrNewExpression(at) || ts.isTaggedTemplateExpression(at);
    const runs: ts.Node[] = this.basesOf(code).flatMap((base) => (base.kind === "code" ? base.node : []));
    for (const site of descendants(code, (at) => isCall(at) && !loadedBy(at))) {
      const callee = ts.isTaggedTemplateExpression(site) ? site.tag : (site as ts.CallExpression).expression;
      for (const one of callee.kind === SyntaxKind.SuperKeyword ? [] : this.trace(callee)) {
        const cost = costOfCall(one, this.callAt(site), this);
        if (cost.most > 0) return { isDirect: true, runs: [] };
        runs.push(...cost.runs);
      }
    }
    const getters = descendants(code, ts.isPropertyAccessExpression).flatMap((access) =>
      this.names.members(nameOf(access)!).filter(ts.isGetAccessorDeclaration),
    );
    return { isDirect: false, runs: [...runs, ...getters] };
  });

  private callAt(site: ts.Node): TracedCall {
    const args = (ts.isCallOrNewExpression(site) && site.arguments) || [];
    return { site, args: args.map((arg) => () => this.trace(arg)), items: () => Infinity };
  }

  private ofNode(node: ts.Node): Provenance[] {
    const { trace } = this;
    if (isWrapper(node))
      return this.orAnnotated(trace(node.expression), ts.isAssertionExpression(node) ? node.type : undefined);
    if (ts.isAwaitExpression(node)) return trace(node.expression);
    if (ts.isIdentifier(node)) return this.ofName(node);
    if (isAccess(node)) return this.ofAccess(node);
    if (ts.isCallOrNewExpression(node)) return this.ofCall(node);
    if (ts.isGetAccessorDeclaration(node)) return this.returnedBy(node);
    if (ts.isClassLikeDeclaration(node) || hasBody(node)) return [{ kind: "code", node }];
    if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(trace);
    if (ts.isArrayLiteralExpression(node)) return this.collection(node.elements);
    if (ts.isObjectLiteralExpression(node)) return this.collection(node.properties);
    if (ts.isPropertyAssignment(node)) return trace(node.initializer);
    if (ts.isShorthandPropertyAssignment(node)) return trace(node.name);
    if (ts.isExportAssignment(node)) return trace(node.expression);
    if (ts.isBinaryExpression(node)) {
      const { kind } = node.operatorToken;
      if (CHOICES.has(kind)) return [node.left, node.right].flatMap(trace);
      const passes = kind === SyntaxKind.CommaToken || kind >= SyntaxKind.FirstAssignment;
      return passes ? [node.left, node.right].flatMap(trace) : PLAIN;
    }
    const isData = ts.isLiteralExpression(node) || ts.isTemplateExpression(node) || ts.isPrefixUnaryExpression(node);
    const isKeyword = [SyntaxKind.NullKeyword, SyntaxKind.TrueKeyword, SyntaxKind.FalseKeyword].includes(node.kind);
    return isData || isKeyword || ts.isEnumMember(node) ? PLAIN : this.ofVariable(node);
  }

  private ofName(name: ts.Identifier): Provenance[] {
    const { checker } = this;
    const isShorthand = ts.isShorthandPropertyAssignment(name.parent);
    const symbol = isShorthand
      ? checker.getShorthandAssignmentValueSymbol(name.parent)
      : checker.getSymbolAtLocation(name);
    if (!symbol?.declarations?.length) return GLOBALS.test(name.text) ? PLAIN : UNKNOWN;
    return packageExport(checker, symbol) ?? this.ofSymbol(checker.targetOf(symbol));
  }

  private ofSymbol({ declarations = [] }: Binding): Provenance[] {
    const [first] = declarations;
    if (!first) return UNKNOWN;
    if (this.sources.isLibrary(first)) return PLAIN;
    // An overload or an interface of the same name adds nothing to a body.
    const bodies = declarations.filter((one) => ts.isClassLikeDeclaration(one) || syntaxPart(one, "body"));
    const all = bodies.length > 0 ? bodies.filter((one) => !ts.isSetAccessorDeclaration(one)) : declarations;
    return [...all, ...all.flatMap((one) => this.overridesOf(one))].flatMap(this.trace);
  }

  private ofAccess(access: ts.AccessExpression): Provenance[] {
    const name = ts.isPropertyAccessExpression(access) ? access.name : access.argumentExpression;
    const key =
      (ts.isPropertyAccessExpression(access) || ts.isStringLiteralLikeNode(name) ? nameOf(name) : undefined) ?? ANY_KEY;
    const symbol = key === ANY_KEY ? undefined : this.checker.getSymbolAtLocation(name);
    return packageExport(this.checker, symbol) ?? this.ofMember(this.trace(access.expression), key, symbol);
  }

  private ofMember(owners: Provenance[], key: string, symbol: Binding | undefined): Provenance[] {
    const found = memberOf(owners, key);
    return orElse(found, () => {
      const target = symbol && this.checker.targetOf(symbol);
      const declaration = target?.declarations?.[0];
      if (!declaration || stubAt(declaration.getSourceFile().fileName)) return UNKNOWN;
      if (this.sources.isLibrary(declaration)) return /^(call|apply|bind)$/.test(key) ? UNKNOWN : memberOf(PLAIN, key);
      // A type that is inferred from one literal may stand for others too.
      const isInferred =
        ts.isObjectLiteralElement(declaration) && !/^module\.exports\b/.test(declaration.parent.parent.getText());
      return isInferred && !ts.isClassLikeDeclaration(declaration.parent) ? UNKNOWN : this.ofSymbol(target);
    });
  }

  private ofCall(call: ts.CallExpression | ts.NewExpression): Provenance[] {
    const specifier = loadedBy(call);
    if (specifier) return moduleAt(this.checker, specifier) ?? UNKNOWN;
    const callee = unwrap(call.expression);
    if (ts.isNewExpression(call) && /^(Map|Set)$/.test(nameOf(callee) ?? "") && !call.arguments?.length)
      return this.collection([]);
    return this.trace(callee).flatMap((one) => resultOfCall(one, this.callAt(call), this));
  }

  private collection(parts: readonly ts.Node[]): Provenance[] {
    const entryOf = (part: ts.Node): Entry => {
      if (ts.isSpreadElement(part) || ts.isSpreadAssignment(part))
        return { key: undefined, many: true, value: () => this.itemsOf(part.expression) };
      const key = ts.isObjectLiteralElement(part) && part.name ? nameOf(part.name) : undefined;
      return { key, value: () => this.trace(part) };
    };
    return [{ kind: "collection", entries: parts.map(entryOf) }];
  }

  /** A variable, a parameter or a property holds what it starts with, and all that is assigned to it or put inside it. */
  private ofVariable(node: ts.Node): Provenance[] {
    const first = this.firstValueOf(node);
    const { name, type } = node as ts.VariableDeclaration;
    if (!first) return UNKNOWN;
    const isIt = ({ target }: { target: ts.Node }): boolean =>
      symbolOf(this.sources, ts.isPropertyAccessExpression(target) ? target.name : target)?.declarations?.includes(
        node as ts.Declaration,
      ) === true;
    const stores = this.names.assignments(nameOf(name ?? (node as ts.BinaryExpression).left) ?? "").filter(isIt);
    const held = [...first, ...stores.flatMap(({ value, inside }) => (inside ? [] : this.trace(value)))];
    const added = stores.flatMap(({ value, inside }): Entry[] =>
      inside ? [{ key: inside.key, many: true, value: () => this.trace(value) }] : [],
    );
    const filled = held.map((one): Provenance => {
      if (added.length === 0 || one.kind === "runnable") return one;
      return one.kind === "collection" ? { ...one, entries: [...one.entries, ...added] } : { kind: "unknown" };
    });
    return this.orAnnotated(filled, type);
  }

  /** Nothing for a node that declares no such thing. */
  private firstValueOf(node: ts.Node): Provenance[] | undefined {
    if (ts.isParameterDeclaration(node)) {
      const { parent } = node.parent;
      return ts.isNewExpression(parent) && nameOf(parent.expression) === "Promise" ? PLAIN : UNKNOWN;
    }
    if (ts.isPropertySignatureDeclaration(node)) return UNKNOWN;
    const initializer = syntaxPart(node, "initializer");
    const initial = initializer ? this.trace(initializer) : [];
    if (ts.isPropertyDeclaration(node)) return ts.canHaveDecorators(node) && ts.getDecorators(node) ? UNKNOWN : initial;
    if (ts.isBindingElement(node)) {
      const isNamed = ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken;
      const key = isNamed ? nameOf(node.propertyName ?? node.name!) : undefined;
      const symbol = key === undefined ? undefined : this.checker.getTypeAtLocation(node.parent).getProperty(key);
      const part = node.dotDotDotToken
        ? UNKNOWN
        : this.ofMember(this.trace(node.parent.parent), key ?? ANY_KEY, symbol);
      return [...part, ...initial];
    }
    if (!ts.isVariableDeclaration(node)) return undefined;
    const loop = node.parent.parent;
    return ts.isForOfStatement(loop) ? memberOf(this.trace(loop.expression), ANY_KEY) : initial;
  }

  private orAnnotated(values: Provenance[], type: ts.Node | undefined): Provenance[] {
    // An annotation speaks only for what is not known otherwise.
    const known = values.filter(({ kind }) => kind !== "unknown");
    return orElse(values, () => (type ? [...known, ...this.trace(type)] : UNKNOWN));
  }

  private ofType(type: ts.Node): Provenance[] {
    const { trace } = this;
    const isEmpty = (one: ts.Node): boolean => /^(null|undefined)$/.test(one.getText());
    const listOf = (item: ts.Node): Provenance[] => [
      { kind: "collection", entries: [{ key: undefined, many: true, value: () => trace(item) }] },
    ];
    if (ts.isUnionTypeNode(type)) return type.types.filter((one) => !isEmpty(one)).flatMap(trace);
    if (ts.isParenthesizedTypeNode(type)) return trace(type.type);
    if (ts.isArrayTypeNode(type)) return listOf(type.elementType);
    if (ts.isLiteralTypeNode(type) || /^(string|number|boolean)$/.test(type.getText())) return PLAIN;
    if (!ts.isTypeReferenceNode(type)) return UNKNOWN;
    const [name, last] = [type.typeName.getText(), type.typeArguments?.at(-1)];
    if (last && /^(Promise|Awaited|Readonly|NonNullable)$/.test(name)) return trace(last);
    if (last && /^(Array|ReadonlyArray|Record|Map)$/.test(name)) return listOf(last);
    const symbol = this.checker.getSymbolAtLocation(type.typeName);
    const imported = packageExport(this.checker, symbol);
    if (imported) return imported.flatMap(instanceOfExport);
    const declaration = symbol && this.checker.targetOf(symbol).declarations?.[0];
    return declaration && ts.isTypeAliasDeclaration(declaration) ? trace(declaration.type) : UNKNOWN;
  }

  private basesOf(type: ts.Node): Provenance[] {
    const base = ts.isClassLikeDeclaration(type) && baseOf(type);
    return base ? this.trace(base.expression) : [];
  }

  /** A model of the project's own class makes one call, unless its code may make others. */
  private instanceOf(type: ts.ClassLikeDeclaration): Provenance[] {
    const [base] = this.basesOf(type).flatMap((one) =>
      one.kind === "code" ? this.returnedBy(one.node) : instanceOfExport(one),
    );
    if (base?.kind !== "runnable") return [{ kind: "code", node: type }];
    return runnable(this.mayCallModel(type) ? Infinity : base.most);
  }
}

function instanceOfExport(type: Provenance): Provenance[] {
  if (type.kind !== "export") return [type];
  const kind = kindOfExport(type);
  if (kind === "model" || kind === "model-free") return runnable(Number(kind === "model"));
  return kind === "data" ? PLAIN : UNKNOWN;
}

/** Remembers a function's results. What is asked for while it is being worked out is taken to be `worst`. */
function acyclic<T>(worst: T, work: (node: ts.Node) => T): (node: ts.Node) => T {
  const results = new Map<ts.Node, T>();
  return (node) => {
    if (!results.has(node)) results.set(node, worst).set(node, work(node));
    return results.get(node)!;
  };
}
