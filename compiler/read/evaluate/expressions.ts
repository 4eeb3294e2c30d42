import { isAccess, isModuleData, isPrivateData, isWrapper, symbolOf, ts } from "../../typescript/index.js";
import { arithmetic, isFilledText } from "./arithmetic.js";
import { callNamed, evaluateCall } from "./calls.js";
import { noteLateRead } from "./deferred.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER } from "./guards.js";
import { itemsOf, one } from "./lists.js";
import { nullish } from "./logic.js";
import { define, defineSetter, getMember, propertyKey, spreadInto } from "./members.js";
import { uncounted } from "./call-counts.js";
import { evaluateOperator } from "./operators.js";
import { awaited } from "./promises.js";
import { findSlot, lookUp, valueOfSymbol } from "./scope.js";
import {
  constant,
  UNDEFINED,
  type Closure,
  type Item,
  type Property,
  type Scope,
  type Single,
  type Value,
} from "./values.js";

const KEYWORDS = new Map<ts.SyntaxKind, boolean | null>([
  [ts.SyntaxKind.TrueKeyword, true],
  [ts.SyntaxKind.FalseKeyword, false],
  [ts.SyntaxKind.NullKeyword, null],
]);

export function evaluate(ev: Evaluator, node: ts.Expression, scope: Scope | undefined): Value {
  if (ev.now.guard === NEVER) return UNDEFINED;
  ev.tick();
  const value = ev.now.replays?.trace(node, () => evaluateBare(ev, node, scope)) ?? evaluateBare(ev, node, scope);
  return seenAt(ev, value, node);
}

/** Adds what TypeScript knows at this place to what is known of a value. */
export function seenAt(ev: Evaluator, value: Value, node: ts.Node): Value {
  const see = (single: Single): Single => {
    // A message about a module's constant should point at its use, and not at its declaration.
    if (single.kind === "constant" && single.node && ts.isIdentifier(node) && isModuleData(single.node))
      return { ...single, node };
    if (single.kind !== "unknown" || single.settled) return single;
    const mayBeUndefined = single.mayBeUndefined || ts.isNonNullExpression(node) || ts.isAsExpression(node);
    return {
      ...single,
      mayBeUndefined,
      views: { type: () => ev.checker.getTypeAtLocation(node), earlier: single.views },
    };
  };
  if (value.kind !== "choice") return see(value);
  return { kind: "choice", options: value.options.map(([guard, single]) => [guard, see(single)]) };
}

function evaluateBare(ev: Evaluator, node: ts.Expression, scope: Scope | undefined): Value {
  if (ts.isStringLiteralLikeNode(node)) return constant(node.text, node);
  if (ts.isNumericLiteral(node)) return constant(Number(node.text), node);
  if (KEYWORDS.has(node.kind)) return constant(KEYWORDS.get(node.kind), node);
  if (node.kind === ts.SyntaxKind.ThisKeyword) {
    if (!scope?.self || scope.self === UNDEFINED) return ev.unknown(node);
    noteLateRead(ev, scope.self);
    return scope.self;
  }
  if (node.kind === ts.SyntaxKind.SuperKeyword) {
    const constructing = ts.isCallExpression(node.parent)
      ? findSlot(scope, ts.findAncestor(node, ts.isClassLikeDeclaration))
      : undefined;
    return constructing?.value ?? ev.unknown(node);
  }
  if (ts.isIdentifier(node)) {
    const value = lookUp(ev, node, scope);
    for (const [guard, single] of value.kind === "choice" ? value.options : [[ALWAYS, value] as const])
      if (single.kind === "unknown" && (single.field ?? single.copies) !== undefined)
        ev.use(single, node, ev.guards.and(ev.now.guard, guard));
    return value;
  }
  if (isWrapper(node)) return evaluate(ev, node.expression, scope);
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node) || ts.isClassExpression(node)) {
    const fn: Closure = { kind: "function", node, scope };
    ev.modelCalls.noteFunction(fn);
    return fn;
  }
  if (isAccess(node)) return evaluateAccess(ev, node, scope);
  if (ts.isCallExpression(node)) return evaluateCall(ev, node, scope);
  if (ts.isNewExpression(node)) {
    const callee = evaluate(ev, node.expression, scope);
    const made = callNamed(ev, callee, evaluateItems(ev, node.arguments ?? [], scope), node);
    // A plain function that returns no object gives its `this`.
    return ev.each(made, (single) => (single.kind === "constant" ? ev.unknown(node) : single));
  }
  if (ts.isAwaitExpression(node)) return awaited(ev, evaluate(ev, node.expression, scope));
  if (ts.isYieldExpression(node) && node.expression) {
    const given = evaluate(ev, node.expression, scope);
    const values = node.asteriskToken ? itemsOf(ev, given, node).map(({ value }) => value) : [given];
    ev.now.yields.push(...values.flatMap((value) => ev.singles(value)));
    ev.mayThrow();
    return ev.unknown(node);
  }
  if (ts.isObjectLiteralExpression(node)) return evaluateObject(ev, node, scope);
  if (ts.isArrayLiteralExpression(node)) {
    return {
      ...ev.list(node, evaluateItems(ev, node.elements, scope)),
      soft: isModuleData(node) && !isPrivateData(node),
    };
  }
  if (ts.isTemplateExpression(node)) {
    const join = (text: Value, part: Value): Value => arithmetic(ev, text, ts.SyntaxKind.PlusToken, part, node);
    const text = node.templateSpans.reduce<Value>(
      (sofar, span) => join(join(sofar, evaluate(ev, span.expression, scope)), constant(span.literal.text)),
      constant(node.head.text),
    );
    const texts = ev.singles(text);
    if (texts.every(({ kind }) => kind === "constant")) return text;
    return texts.length === 1 && isFilledText(texts[0]!) ? text : ev.unknown(node);
  }
  const result = evaluateOperator(ev, node, scope);
  if (result) return result;
  const visit = (child: ts.Node): void => {
    if (ts.isExpression(child)) evaluate(ev, child, scope);
    else if (!ts.isTypeNode(child)) child.forEachChild(visit);
  };
  node.forEachChild(visit);
  if (ts.isTaggedTemplateExpression(node) && ev.now.phase > 0 && ev.modelCalls.reach.isInCode(node.tag))
    ev.modelCalls.add(uncounted("not-followed", node), node);
  ev.mayThrow();
  return ev.unknown(node);
}

/** Follows one link of what may be an optional chain. */
export function optionally(ev: Evaluator, base: Value, link: ts.Node, work: (present: Value) => Value): Value {
  if (!ts.isOptionalChain(link)) return work(base);
  if ("questionDotToken" in link && link.questionDotToken)
    return ev.fork(
      nullish(ev, base),
      () => UNDEFINED,
      () => work(base),
    );
  return ev.each(base, (single) =>
    single.kind === "constant" && single.value === undefined ? UNDEFINED : work(single),
  );
}

function evaluateAccess(ev: Evaluator, node: ts.AccessExpression, scope: Scope | undefined): Value {
  const name = ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression;
  if (
    ev.sources.isNamespace(node.expression) &&
    (ts.isPropertyAccessExpression(node) || ts.isStringLiteralLikeNode(name))
  ) {
    const symbol = symbolOf(ev, name);
    if (symbol) return valueOfSymbol(ev, symbol, node);
  }
  if (/^Number\.(POSITIVE_INFINITY|MAX_SAFE_INTEGER)$/.test(node.getText()) && ev.sources.isLibraryMember(node)) {
    return constant(Number[name.getText() as "POSITIVE_INFINITY"], node);
  }
  return optionally(ev, evaluate(ev, node.expression, scope), node, (base) => {
    const key = ts.isPropertyAccessExpression(node)
      ? constant(node.name.text)
      : evaluate(ev, node.argumentExpression, scope);
    return getMember(ev, base, key, node);
  });
}

export function evaluateItems(ev: Evaluator, elements: readonly ts.Expression[], scope: Scope | undefined): Item[] {
  return elements.flatMap((element) => {
    if (ts.isSpreadElement(element)) return itemsOf(ev, evaluate(ev, element.expression, scope), element.expression);
    return one(ts.isOmittedExpression(element) ? UNDEFINED : evaluate(ev, element, scope));
  });
}

function evaluateObject(ev: Evaluator, node: ts.ObjectLiteralExpression, scope: Scope | undefined): Value {
  const object = ev.object(node);
  object.soft = isModuleData(node);
  for (const member of node.properties) {
    if (ts.isSpreadAssignment(member)) {
      spreadInto(ev, object, evaluate(ev, member.expression, scope), member);
    } else if (ts.isSetAccessorDeclaration(member)) defineSetter(ev, object, member, scope);
    else {
      const key = propertyKey(ev, member.name, scope);
      const source = ts.isPropertyAssignment(member) ? member.initializer : member.name;
      const isMethod = ts.isMethodDeclaration(member) || ts.isGetAccessorDeclaration(member);
      const property: Omit<Property, "born"> = {
        value: isMethod ? { kind: "function", node: member, scope } : evaluate(ev, source as ts.Expression, scope),
        node: member.name,
        type: () => ev.checker.getTypeAtLocation(source),
        getter: ts.isGetAccessorDeclaration(member),
      };
      // The object is only there on the paths that get through the whole literal, so these keys need no guard.
      if (key.kind === "constant") object.properties.set(String(key.value), { ...property, born: object.born });
      else define(ev, object, key, property);
    }
  }
  return object;
}
