// Calls of functions whose bodies can be followed.
import { isAccess, symbolOf, ts, unwrap } from "../../typescript/index.js";
import { isReassigned } from "./changes.js";
import { construct } from "./classes.js";
import { memberValue } from "./decorators.js";
import { deferred } from "./deferred.js";
import type { Evaluator } from "./evaluator.js";
import { evaluate, evaluateItems, optionally } from "./expressions.js";
import { callForeign, callLibrary } from "./foreign.js";
import { followLater, handedAt } from "./callbacks.js";
import { ALWAYS, NEVER } from "./guards.js";
import { markEscaped, reachedFrom } from "./escaped.js";
import { LIST_MUTATORS } from "./list-changes.js";
import { anyNumberOf, elementAt, itemsOf, one } from "./lists.js";
import { getMember } from "./members.js";
import { capturedBy } from "./model-reach.js";
import { markChanges } from "./modules.js";
import { bindPattern, withDefault } from "./patterns.js";
import { promised, started } from "./promises.js";
import { noteCutShort, withRepeats } from "./recursion.js";
import { ONCE, repeatCallback } from "./repeat.js";
import { valueOfSymbol } from "./scope.js";
import { runBody } from "./statements.js";
import { constant, native, newScope, UNDEFINED } from "./values.js";
import type { Closure, Item, Scope, Single, Value } from "./values.js";

/** How often one function may be on the stack. A factory of graphs may go deeper than a helper that recurses on data. */
const MOST_NESTED = { loading: 32, running: 3 };

export function evaluateCall(ev: Evaluator, call: ts.CallExpression, scope: Scope | undefined): Value {
  const callee = unwrap(call.expression);
  const invoke = (fn: Value, self?: Value): Value =>
    optionally(ev, fn, call, (present) => callNamed(ev, present, evaluateItems(ev, call.arguments, scope), call, self));
  if (callee.kind === ts.SyntaxKind.ImportKeyword) {
    const module = call.arguments[0] && symbolOf(ev, call.arguments[0]);
    return module ? promised(ev, () => valueOfSymbol(ev, module, call)) : ev.unknown(call);
  }
  if (!isAccess(callee)) {
    return invoke(evaluate(ev, call.expression, scope));
  }
  if (ev.sources.isNamespace(callee.expression)) return invoke(evaluate(ev, callee, scope));
  const borrowed = unwrap(callee.expression);
  if (
    ts.isPropertyAccessExpression(borrowed) &&
    LIST_MUTATORS.has(borrowed.name.text) &&
    ev.sources.isLibraryMember(borrowed)
  ) {
    // As in `list.push.apply(list, more)`.
    const how = ts.isPropertyAccessExpression(callee) ? callee.name.text : "";
    const [self = one(UNDEFINED), ...given] = evaluateItems(ev, call.arguments, scope);
    const apply = (args: Item[]): Value =>
      ev.each(self.value, (list) => callLibrary(ev, list, borrowed.name.text, args, call));
    if (how === "bind") return native((args) => apply([...given, ...args.map((arg) => anyNumberOf(one(arg)))]));
    return apply(how === "apply" && given[0] ? itemsOf(ev, given[0].value, call) : given);
  }
  if (callee.expression.kind === ts.SyntaxKind.SuperKeyword) {
    const method = symbolOf(ev, callee)
      ?.declarations?.filter(ts.isMethodDeclaration)
      .find(({ body }) => body);
    if (method) {
      const type: Closure = { kind: "function", node: method.parent as ts.ClassLikeDeclaration, scope };
      return invoke(memberValue(ev, type, method, { kind: "function", node: method, scope }), scope?.self);
    }
  }
  return optionally(ev, evaluate(ev, callee.expression, scope), callee, (base) =>
    ev.each(base, (self) => {
      const key = ts.isPropertyAccessExpression(callee)
        ? constant(callee.name.text)
        : evaluate(ev, callee.argumentExpression, scope);
      const name = key.kind === "constant" ? String(key.value) : "";
      const args = (): Item[] => evaluateItems(ev, call.arguments, scope);
      const isFunction = self.kind === "native" || (self.kind === "function" && !ts.isClassLikeDeclaration(self.node));
      if (isFunction && ["call", "apply", "bind"].includes(name)) return reflect(ev, self, name, args(), call);
      const isOwn = self.kind === "object" && self.properties.has(name);
      const isList = self.kind === "list" || ev.dialect?.isListCall(self, name);
      if (!isOwn && (isList || self.kind === "promise" || ev.sources.isLibraryMember(callee))) {
        return callLibrary(ev, self, name, args(), call);
      }
      return invoke(getMember(ev, self, key, callee), self);
    }),
  );
}

function reflect(ev: Evaluator, fn: Single, method: string, [self, ...rest]: Item[], site: ts.Node): Value {
  if (method === "bind") {
    const bound = native((args, at) => callValue(ev, fn, [...rest, ...args.map(one)], at, self?.value));
    const onHandOver = (at: ts.Node): void => {
      if (fn.kind === "native") fn.onHandOver?.(at);
      if (fn.kind !== "function") return;
      // The bound arguments may hold this very function, which would be handed on without end.
      if (isTooDeep(ev, fn))
        return noteCutShort(
          ev,
          fn,
          rest.map(({ value }) => value),
          at,
        );
      const parameters = ts.isClassLikeDeclaration(fn.node)
        ? []
        : fn.node.parameters.filter(({ name }) => name.getText() !== "this");
      const args = parameters.slice(rest.length).map(({ name }) => one(ev.unknown(name, handedAt(at))));
      followLater(ev, bound, args, at);
    };
    return { ...bound, binds: [fn, ...rest.map(({ value }) => value)], onHandOver };
  }
  const args = method === "apply" && rest[0] ? itemsOf(ev, rest[0].value, site) : rest;
  return callValue(ev, fn, args, site, self?.value);
}

/** Calls what the site itself names as its callee. */
export function callNamed(ev: Evaluator, callee: Value, args: Item[], site: ts.Node, self?: Value): Value {
  return ev.each(callee, (fn) =>
    fn.kind === "unknown"
      ? callForeign(ev, fn, args, site, { isNamed: true, self })
      : callValue(ev, fn, args, site, self),
  );
}

export function callValue(ev: Evaluator, callee: Value, args: Item[], site: ts.Node, self?: Value): Value {
  return ev.each(callee, (fn) => {
    if (fn.kind === "native") {
      const list = ev.list(site, args);
      return fn.call(
        args.map((_, index) => elementAt(ev, list, index, site)),
        site,
      );
    }
    if (fn.kind === "constant" && fn.value == null && !fn.soft) {
      ev.raise(ALWAYS);
      return UNDEFINED;
    }
    if (fn.kind !== "function") return callForeign(ev, fn, args, site, { isNamed: false, self });
    if (isTooDeep(ev, fn)) return recurse(ev, fn, args, site);
    if (ev.now.effort.skips(fn.node, () => kindsOf(ev, args))) return recurse(ev, fn, args, site);
    ev.now.stack.push(fn.node);
    ev.now.sites.push(site);
    const follow = (): Value =>
      (ts.isClassLikeDeclaration(fn.node) ? construct : callClosure)(ev, fn, args, site, self);
    const result = ev.dialect ? ev.dialect.enter(fn, args, site, follow, self) : withRepeats(ev, fn, follow);
    ev.now.stack.pop();
    ev.now.sites.pop();
    return result;
  });
}

function isTooDeep({ now }: Evaluator, fn: Closure): boolean {
  const depth = now.stack.filter((node) => node === fn.node).length;
  return depth >= (now.phase === 0 ? MOST_NESTED.loading : MOST_NESTED.running);
}

/** As much of some arguments as decides what a function can do to the state and the run. */
function kindsOf(ev: Evaluator, args: readonly Item[]): string {
  const kindOf = (single: Single): unknown => {
    if (single.kind === "function") return single.node.pos;
    return single.kind === "unknown"
      ? (single.partOf ?? single.borrows)
      : single.kind === "constant"
        ? undefined
        : single.kind;
  };
  return JSON.stringify(args.map(({ value }) => [...new Set(reachedFrom(ev, [value]).map(kindOf))]));
}

/** A call that is not followed may do again, any number of times, what the earlier ones were seen to do. */
function recurse(ev: Evaluator, fn: Closure, args: Item[], site: ts.Node): Value {
  noteCutShort(
    ev,
    fn,
    args.map(({ value }) => value),
    site,
  );
  for (let scope = fn.scope; scope; scope = scope.parent) {
    for (const [declaration, slot] of scope.slots)
      if (isReassigned(ev.sources, declaration, "in a closure")) slot.volatile = true;
  }
  // A deeper call may take a branch that the earlier ones did not.
  for (const [declaration, slot] of ev.dialect || ev.now.phase === 0 ? [] : capturedBy(fn))
    if (!ev.isOld(slot)) markChanges(ev, declaration, slot.value);
  const result = callForeign(
    ev,
    ev.ofType(site, () => ev.checker.getTypeAtLocation(fn.node)),
    args,
    site,
    { isNamed: true, isSeen: true },
  );
  return result.kind === "unknown" ? { ...result, circular: true } : result;
}

function callClosure(ev: Evaluator, fn: Closure, args: Item[], site: ts.Node, self?: Value): Value {
  const node = fn.node as ts.FunctionLikeDeclaration;
  const follow = (): Value => {
    const scope = newScope(fn.scope, true, ts.isArrowFunction(node) ? fn.scope?.self : (self ?? UNDEFINED));
    bindParameters(ev, node, args, scope);
    return runBody(ev, node, scope);
  };
  if (node.asteriskToken) {
    const { yields } = ev.now;
    const first = yields.length;
    for (const slot of deferred(ev, () => repeatCallback(ev, site, follow, ONCE))) slot.volatile = true;
    if (!ev.dialect) markEscaped(ev, yields.slice(first));
    const parts = yields.splice(first).flatMap((value) => (value.kind === "unknown" ? (value.partOf ?? []) : []));
    return ev.unknown(site, { borrows: parts[0] });
  }
  const isAsync = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Async;
  // A promise costs a guard for each thing that can throw, and one that is awaited on the spot needs none.
  const isAwaited =
    site === ev.now.root ||
    (ts.isCallExpression(site) && ts.isAwaitExpression(site.parent) && ts.isIdentifier(site.expression));
  return isAsync && !isAwaited ? started(ev, site, follow) : follow();
}

export function bindParameters(ev: Evaluator, fn: ts.SignatureDeclaration, args: Item[], scope: Scope): void {
  const parameters = fn.parameters.filter(({ name }) => !ts.isIdentifier(name) || name.text !== "this");
  const isSure = (item: Item): boolean => !item.many && ev.guards.without(ev.now.guard, item.when) === NEVER;
  parameters.forEach((parameter, index) => {
    const isPlaced = args.slice(0, parameter.dotDotDotToken ? index : index + 1).every(isSure);
    let value: Value;
    if (!isPlaced) value = elementAt(ev, ev.list(parameter, args), undefined, parameter);
    else value = parameter.dotDotDotToken ? ev.list(parameter, args.slice(index)) : (args[index]?.value ?? UNDEFINED);
    if (!isPlaced && parameter.dotDotDotToken) value = ev.list(parameter, args.map(anyNumberOf));
    bindPattern(ev, parameter.name, withDefault(ev, value, parameter.initializer, scope), scope);
  });
}
