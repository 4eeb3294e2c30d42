// What a member of a class holds once its decorators have run. One with a body is followed like any other function.
import { homeOf, isType, syntaxPart, ts, unwrap } from "../../typescript/index.js";
import { isStatic, isWritten } from "./aliases.js";
import { typeOf } from "./by-type.js";
import { callValue } from "./calls.js";
import type { Evaluator } from "./evaluator.js";
import { evaluate } from "./expressions.js";
import { ALWAYS } from "./guards.js";
import { one } from "./lists.js";
import { getMember, objectOf } from "./members.js";
import { memberAt, replacementsOf, type Member } from "./replaced.js";
import { atLoadTime } from "./scope.js";
import { constant, native, UNDEFINED, type Closure, type Single, type Value } from "./values.js";

export function decoratorsOf(node: ts.Node): ts.Decorator[] {
  return (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
}

/** What stands for a declaration that may have been replaced. A function may still be called by what has replaced it. */
export function inPlaceOf(ev: Evaluator, declaration: ts.Node, value?: Value): Value {
  const name = ts.isMemberName(declaration) ? declaration : (syntaxPart(declaration, "name") ?? declaration);
  const isFunction = value?.kind === "function" && !ts.isClassLikeDeclaration(value.node);
  const wraps = isFunction ? [value] : value?.kind === "unknown" ? value.wraps : undefined;
  // The type of a constant is its first value.
  const type = ev.checker.getBaseTypeOfLiteralType(ev.checker.getTypeAtLocation(name));
  return ev.ofType(name, () => (isType(type, "enumLike") ? undefined : type), { settled: true, wraps });
}

/** `value` is the member as it is written. Audit takes it at that, since it has no packages to judge a decorator by. */
export function memberValue(ev: Evaluator, type: Closure, member: ts.ClassElement, value: Value): Value {
  if (ev.dialect) return value;
  if (isInDoubt(ev, type, memberAt(member))) return inPlaceOf(ev, member, value);
  const decorators = ts.isPropertyDeclaration(member) ? [] : decoratorsOf(member);
  if (decorators.length === 0) return value;
  // What a decorator keeps between calls lasts as long as its class, and only a module's class is made once.
  if (homeOf(type.node)) return inPlaceOf(ev, member, value);
  return atLoadTime(ev, member, member, () =>
    decorators.reduceRight<Value>(
      (inner, decorator) => {
        const { result, isFollowed } = apply(ev, type, decorator, inner);
        return isFollowed ? result : inPlaceOf(ev, member, inner);
      },
      { kind: "function", node: member as ts.MethodDeclaration, scope: undefined },
    ),
  );
}

/** Whether code elsewhere, or a decorator of the class or of any member, may replace a member in a way that is not followed. */
export function isInDoubt(ev: Evaluator, type: Closure, member: Member): boolean {
  const node = type.node as ts.ClassLikeDeclaration;
  const given = decoratorsGivenClass(ev, node)
    .flatMap((decorator) => functionsOf(ev, type, decorator))
    .flatMap((fn) => parameterOf(fn) ?? []);
  if (replacementsOf(ev.sources, member, given).length > 0) return true;
  const ofMembers = node.members.flatMap(decoratorsOf).flatMap((decorator) => functionsOf(ev, type, decorator));
  if (ofMembers.some((fn) => fn.kind === "function" && assignsToThis(fn.node, member.key))) return true;
  const holds = (one: ts.ClassElement): boolean =>
    (ts.isPropertyDeclaration(one) || ts.isSetAccessorDeclaration(one)) &&
    decoratorsOf(one).length > 0 &&
    memberAt(one).key === member.key;
  return [node, ...node.members.filter(holds)].flatMap(decoratorsOf).some((one) => !onlyLooks(ev, type, one));
}

/** An initializer that one member's decorator makes has the instance or the class as `this`, and may replace another member. */
function assignsToThis(code: ts.Node, key: string | undefined): boolean {
  const isOfThis = ts.isPropertyAccessExpression(code) && unwrap(code.expression).kind === ts.SyntaxKind.ThisKeyword;
  if (isOfThis && code.name.text === key && isWritten(code)) return true;
  return code.forEachChild((part) => assignsToThis(part, key)) ?? false;
}

function decoratorsGivenClass(ev: Evaluator, node: ts.ClassLikeDeclaration): ts.Decorator[] {
  return (isLegacy(ev) ? [node, ...node.members] : [node]).flatMap(decoratorsOf);
}

function isLegacy(ev: Evaluator): boolean {
  return ev.sources.program.options.experimentalDecorators === true;
}

function functionsOf(ev: Evaluator, { node, scope }: Closure, { expression }: ts.Decorator): Single[] {
  const work = (): Value => evaluate(ev, expression, homeOf(node) && scope);
  return ev.singles(homeOf(node) ? ev.activate(undefined, work) : atLoadTime(ev, expression, expression, work), ALWAYS);
}

function parameterOf(fn: Single): ts.Node | undefined {
  return fn.kind === "function" && !ts.isClassLikeDeclaration(fn.node) ? fn.node.parameters[0] : undefined;
}

/** Whether the decorator of a class, a field or a setter leaves it in place. A package's does if its type allows that. */
function onlyLooks(ev: Evaluator, type: Closure, decorator: ts.Decorator): boolean {
  const [fn, ...others] = functionsOf(ev, type, decorator);
  if (fn?.kind === "unknown" && !fn.wraps && others.length === 0) {
    const result = typeOf(ev, fn)?.getCallSignatures()[0]?.getReturnType();
    return !result || ev.checker.membersOf(result).some((part) => isType(part, "void", "undefined", "any"));
  }
  const verdict = atLoadTime(ev, decorator, decorator, () => {
    const original = decorator.parent === type.node ? type : native(() => UNDEFINED);
    const { result, isFollowed } = apply(ev, type, decorator, original);
    return constant(isFollowed && ev.singles(result).every((single) => single === original));
  });
  return verdict.kind === "constant" && verdict.value === true;
}

/** Calls a decorator as the language does, or as TypeScript does under `experimentalDecorators`. */
function apply(
  ev: Evaluator,
  type: Closure,
  decorator: ts.Decorator,
  inner: Value,
): { result: Value; isFollowed: boolean } {
  const [fn, ...others] = functionsOf(ev, type, decorator);
  if (fn?.kind !== "function" || others.length > 0) return { result: inner, isFollowed: false };
  const target = decorator.parent;
  const anything = (): Value => ev.ofType(decorator, () => undefined);
  const name = ts.getNameOfDeclaration(target as ts.Declaration);
  const key = name && ts.isMemberName(name) ? constant(name.text) : anything();
  const call = (args: Value[], otherwise: Value): Value =>
    ev.each(callValue(ev, fn, args.map(one), decorator), (single) =>
      single.kind === "constant" && single.value === undefined ? otherwise : single,
    );
  let isFollowed = true;
  let result: Value;
  if (!isLegacy(ev)) {
    // An initializer has each instance in its hands.
    const addInitializer = native(() => ((isFollowed = false), UNDEFINED));
    const context = objectOf(ev, decorator, { name: key, addInitializer });
    context.open = ALWAYS;
    result = call([inner, context], inner);
  } else if (!ts.isClassElement(target)) result = call([inner], inner);
  else {
    const slot = ts.isGetAccessorDeclaration(target) ? "get" : ts.isSetAccessorDeclaration(target) ? "set" : "value";
    const descriptor = objectOf(ev, decorator, { [slot]: inner });
    const given = call([isStatic(target) ? type : anything(), key, descriptor], descriptor);
    result = getMember(ev, given, constant(slot), decorator);
  }
  const isKnown = (single: Single): boolean => single.kind === "function" || single === inner;
  return { result, isFollowed: isFollowed && ev.singles(result).every(isKnown) };
}
