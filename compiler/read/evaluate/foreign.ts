// Calls of functions that have no body to follow: the standard library, packages, and whatever the context holds.
import { isAssignment, isBinding, isType, isVague, ts } from "../../typescript/index.js";
import type { Binding, Signature, Type } from "../../typescript/index.js";
import { CHANGES_ITS_ARGUMENT } from "./aliases.js";
import { typeOf } from "./by-type.js";
import { madeOfModel, uncounted } from "./call-counts.js";
import { callValue } from "./calls.js";
import { callCollectionMethod } from "./collections.js";
import { deferred } from "./deferred.js";
import { noteHandOvers } from "./hand-overs.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER } from "./guards.js";
import { changeEscaped, changeEscapedLists, markEscaped, reachedFrom, store } from "./escaped.js";
import { LIST_MUTATORS } from "./list-changes.js";
import { callListMethod } from "./list-methods.js";
import { forgetItems, one } from "./lists.js";
import { truthy } from "./logic.js";
import { forgetProperties, noteKeyChange } from "./members.js";
import { destabilise, noteChange } from "./modules.js";
import { noLongerThan, onePerKey } from "./most-items.js";
import { pathInto } from "./paths.js";
import { callPromiseMethod } from "./promises.js";
import { looping, ONCE, repeatCallback } from "./repeat.js";
import { withSureArguments } from "./spread-arguments.js";
import { callStatic } from "./statics.js";
import { fieldOfParts, HAS_GAPS, native, OWNS_SOME, UNDEFINED } from "./values.js";
import type { Closure, Item, Path, Single, Unknown, Value } from "./values.js";

const DEEPEST_CHANGE = 2;
const NEVER_LENGTHENS = /^(map|filter|slice|entries|keys|values|toSorted|toReversed)$/;
const LISTS_KEYS = /^Object\.(keys|values|entries)$/;
const CALLS_ONCE = /^(setTimeout|setImmediate|queueMicrotask|process\.nextTick)$/;
const TIMERS = /^(setTimeout|setInterval|setImmediate|process\.nextTick)$/;
const CALLS_NO_METHOD = /^((console|JSON|Object|Reflect)\.\w+|String|.*\.(set|add|has|get|delete|push|unshift))$/;
/** These give something that runs the code that they were given. */
const WRAPS = /(^|\.)(Proxy|promisify|callbackify|deprecate)$/;
const MUTATORS = /^(set|add|delete|clear|set[A-Z]\w+)$/;
/** The methods of a `Map`, a `Set` or an iterator that give one of the things in it, or another view of them all. */
const [GIVES_AN_ITEM, GIVES_A_VIEW] = [
  /^(get|find|deref|reduce|subarray)$/,
  /^(keys|values|entries|next|toArray|filter|take|drop|union|intersection|\w*[dD]ifference)$/,
];
/** Library calls that cannot throw, so a `try` around them has no path that skips what follows. */
const HARMLESS = /^(console\.\w+|Math\.\w+|Date\.now|String|Boolean|Number)$/;

/** Follows a method that the standard library declares. */
export function callLibrary(ev: Evaluator, self: Single, method: string, args: Item[], site: ts.CallExpression): Value {
  if (ev.dialect || method === "push" || method === "unshift") return callMethod(ev, self, method, args, site);
  return withSureArguments(ev, args, (sure) => callMethod(ev, self, method, sure, site));
}

function callMethod(ev: Evaluator, self: Single, method: string, args: Item[], site: ts.CallExpression): Value {
  const values = args.map((arg) => arg.value);
  const [first = UNDEFINED] = values;
  const type = self.kind === "unknown" ? typeOf(ev, self)?.getNonNullableType() : undefined;
  const isList =
    self.kind === "list" || (type ? ev.checker.isArrayLikeType(type) : ev.dialect?.isListCall(self, method));
  const name = site.expression.getText();
  const mutates = LIST_MUTATORS.has(method) || MUTATORS.test(method);
  if (mutates) noteChange(ev, self, site);
  if (self.kind === "unknown" && self.partOf !== undefined && mutates) ev.mutate(self.partOf, site.expression);
  if (self.kind === "unknown" && mutates) {
    changeEscapedLists(ev, self, site);
    markEscaped(ev, values);
    noteHandOvers(ev, values, site);
    followCallbacks(ev, method === "sort" ? [] : values, site);
    if (!isList) store(ev, self, values.slice(-1));
  }

  if (self.kind === "unknown" && /^(bind|call|apply)$/.test(method) && ev.modelCalls.reach.isInValue(self)) {
    const bound = native((rest, at) => callValue(ev, self, [...args.slice(1), ...rest.map(one)], at));
    const onHandOver = (at: ts.Node): void => ev.modelCalls.add(uncounted("handed", at), at);
    if (method === "bind") return args.length > 1 ? { ...bound, callsModels: true, onHandOver } : self;
    return callValue(ev, self, method === "call" ? args.slice(1) : [], site);
  }
  if (["then", "catch", "finally"].includes(method)) return callPromiseMethod(ev, self, method, values, site);
  if (CHANGES_ITS_ARGUMENT.test(name)) ev.each(first, (single) => (noteChange(ev, single, site), UNDEFINED));
  const modelled = looping(ev, site, () => {
    if (self.kind === "list" && self.collection) return callCollectionMethod(ev, self, method, args, site);
    return isList ? callListMethod(ev, self, method, args, site) : callStatic(ev, name, args, site);
  });
  if (NEVER_LENGTHENS.test(method)) noLongerThan(ev, self, modelled, site);
  const sized = (made: Value): Value => (LISTS_KEYS.test(name) ? onePerKey(ev, first, made, site) : made);
  if (modelled) return sized(modelled);

  if (CHANGES_ITS_ARGUMENT.test(name)) changeObject(ev, first, values.slice(1), site);
  const partOf = self.kind === "unknown" ? fieldOfParts(self) : undefined;
  if (!HARMLESS.test(name) && !name.startsWith("JSON.")) markEscaped(ev, [self, ...values]);
  ev.modelCalls.noteEmit(self, method, site);
  if (!followTimer(ev, args, site))
    followCallbacks(ev, values, site, /^(forEach|map|filter|find|some|every)$/.test(method) ? { partOf } : {});
  if (!HARMLESS.test(name)) ev.mayThrow();
  ev.now.replays?.called(site, values, undefined);
  if (name === "process.exit") ev.now.guard = NEVER;
  if (CHANGES_ITS_ARGUMENT.test(name) && name.startsWith("Object.")) return first;
  const result = ev.unknown(site, {
    partOf: GIVES_AN_ITEM.test(method) ? partOf : undefined,
    borrows: GIVES_A_VIEW.test(method) ? partOf : undefined,
    path: isType(type, "stringLike") ? pathOfResult(ev, self, method, args) : undefined,
    madeIn: ev.now.phase,
    perUse: WRAPS.test(method) ? ev.modelCalls.madeOf(values, site) : undefined,
    stringified: name === "JSON.stringify" && args.length === 1 && first.kind === "state",
  });
  return sized(result);
}

/** A method of a text in the state gives the same for the same constants, so two tests of its result agree. */
function pathOfResult(ev: Evaluator, text: Single, method: string, args: readonly Item[]): Path | undefined {
  const given = args.flatMap(({ value, many }) =>
    value.kind === "constant" && !many ? JSON.stringify(value.value) : [],
  );
  const isPlain = text.kind === "unknown" && given.length === args.length && !/^(split|match)/.test(method);
  // A loop over a table of words would make a variable of each.
  return isPlain && !ev.now.effort.isInLoop ? pathInto(ev, text.path, `${method}(${given.join(", ")})`) : undefined;
}

function changeObject(ev: Evaluator, target: Value, stored: readonly Value[], site: ts.Node): void {
  ev.each(target, (single) => {
    if (single.kind === "unknown") single.facts.set(OWNS_SOME, ALWAYS);
    if (single.kind === "state") ev.mutate("", site);
    else if (single.kind === "unknown" && single.partOf !== undefined) ev.mutate(single.partOf, site);
    else if (single.kind === "unknown")
      changeEscaped(
        ev,
        single,
        ev.ofType(site, () => undefined),
        UNDEFINED,
        site,
      );
    else if (single.kind === "list") forgetItems(ev, single, stored);
    else if (single.kind === "object" && ev.isOld(single)) destabilise(ev, single, undefined, stored);
    else if (single.kind === "object") forgetProperties(ev, single, site);
    return UNDEFINED;
  });
}

/** Whatever is given a function may call it, at any time and any number of times. */
function followCallbacks(
  ev: Evaluator,
  values: readonly Value[],
  site: ts.Node,
  given: Pick<Unknown, "partOf" | "origins"> = {},
): void {
  if (ev.now.phase === 0) return;
  const seen = new Set<Single>();
  const follow = (value: Value, isHeld: boolean): void => {
    for (const [, single] of ev.options(value)) {
      if (seen.has(single)) continue;
      seen.add(single);
      if (single.kind === "object" && !ev.isOld(single))
        for (const held of single.properties.values()) follow(held.value, true);
      if (single.kind === "list" && !ev.isOld(single)) for (const item of single.items) follow(item.value, true);
      if (single.kind === "native") single.onHandOver?.(site);
      const wrapper = isCallOf(site, TIMERS) && value === values[0] ? madeOfModel(single) : undefined;
      if (wrapper) ev.modelCalls.add(wrapper, site);
      if (single.kind !== "function" || ts.isClassLikeDeclaration(single.node)) continue;
      // `console.log(this)` does not start the method again that it stands in.
      if (isHeld && ev.now.stack.includes(single.node) && isCallOf(site, CALLS_NO_METHOD)) continue;
      const args = single.node.parameters.map(({ name }, index) =>
        one(ev.unknown(name, { ...given, partOf: index === 0 ? given.partOf : undefined })),
      );
      followLater(ev, single, args, site);
    }
  };
  for (const value of values) follow(value, false);
}

function isCallOf(site: ts.Node, name: RegExp): site is ts.CallExpression {
  return ts.isCallExpression(site) && name.test(site.expression.getText());
}

/** A timer that is kept can be started again. */
function callsOnce({ sources }: Evaluator, site: ts.Node): boolean {
  if (!isCallOf(site, CALLS_ONCE)) return false;
  const isKept =
    ts.isVariableDeclaration(site.parent) || isAssignment(site.parent) || ts.isPropertyAccessExpression(site.parent);
  return !isKept || !sources.files.some(({ text }) => text.includes(".refresh()"));
}

/** A timer calls its function with the arguments that follow. Returns whether this is such a call. */
function followTimer(ev: Evaluator, args: readonly Item[], site: ts.Node): boolean {
  if (ev.now.phase === 0 || !isCallOf(site, TIMERS) || args.some(({ many }) => many)) return false;
  const [fn, ...rest] = args;
  const given = /^set(Timeout|Interval)$/.test(site.expression.getText()) ? rest.slice(1) : rest;
  if (!fn || given.length === 0 || ev.singles(fn.value).some(({ kind }) => kind !== "function")) return false;
  followLater(ev, fn.value, given, site);
  return true;
}

/** What is known of an argument that a package, or the context, gives to a callback. */
export function handedAt(site: ts.Node): Pick<Unknown, "origins"> {
  return { origins: [{ site, isHanded: true }] };
}

/** Follows a function that other code calls, at any time and any number of times. */
export function followLater(
  ev: Evaluator,
  fn: Value,
  args: Item[],
  site: ts.Node,
  use?: (result: Value) => void,
): void {
  const call = (): void => {
    // What it throws may be caught by its caller, so those paths go round again too.
    const thrown = ev.catching(() => {
      const result = callValue(ev, fn, args, site);
      use?.(result);
    });
    ev.now.guard = ev.guards.or(ev.now.guard, thrown);
  };
  const laps = callsOnce(ev, site) ? ONCE : undefined;
  for (const slot of deferred(ev, () => repeatCallback(ev, site, call, laps))) slot.volatile = true;
}

/**
 * A function that is known by its type alone. If the site names it, and does not merely take it as a callback or make it,
 * TypeScript has chosen its overload and its type arguments there. `isSeen`: another call of it has been followed.
 */
export function callForeign(
  ev: Evaluator,
  fn: Single,
  args: Item[],
  site: ts.Node,
  { isNamed, isSeen = false, self }: { isNamed: boolean; isSeen?: boolean; self?: Value | undefined },
): Value {
  const special = ev.dialect?.callForeign(fn, args, site);
  if (special) return special;
  const isDirect = isNamed && (ts.isCallExpression(site) || ts.isNewExpression(site));
  const own = (fn.kind === "unknown" && typeOf(ev, fn)?.getNonNullableType().getCallSignatures()) || [];
  const isPlain = own.length === 1 && !own[0]!.isGeneric && ts.isCallExpression(site);
  const signature = isDirect && !isPlain ? ev.checker.getResolvedSignature(site) : own[0];
  const declaration = signature?.declaration;
  const isLibrary = declaration !== undefined && ev.sources.isLibrary(declaration);
  const name = isDirect && isLibrary ? site.expression.getText() : isLibrary && ts.isIdentifier(site) ? site.text : "";
  const values = args.map((arg) => arg.value);
  const modelled = callStatic(ev, name, args, site);
  if (modelled) return modelled;

  // It may give back what it is given, as a function that picks the best of a list does.
  if (isLibrary ? ts.isNewExpression(site) : !ev.dialect) markEscaped(ev, values);
  const { mark } = ev.now.effects;
  if (!isLibrary || !followTimer(ev, args, site)) followCallbacks(ev, values, site, isLibrary ? {} : handedAt(site));
  if (fn.kind === "unknown") for (const inner of fn.wraps ?? []) followLater(ev, inner, args, site);
  const result = signature?.getReturnType();
  const [owner, key] = fn.kind === "unknown" ? [fn.owner, fn.key] : [];
  const method = key ?? (declaration && ts.getNameOfDeclaration(declaration)?.getText());
  const call = {
    fn,
    self: self?.kind === "choice" ? owner : (self ?? owner),
    method,
    args: values,
    site,
    declaration,
    result,
    mark,
  };
  const { makes, keepsList, keepsArguments, gives } = (!isLibrary && !isSeen && ev.modelCalls.noteCall(call)) || {};
  if (!isSeen) ev.modelCalls.noteEmit(call.self, method, site);
  const wrapper = isLibrary ? madeOfModel(fn) : undefined;
  if (wrapper) ev.modelCalls.add(wrapper, site);
  const perUse = makes ?? (WRAPS.test(name) ? ev.modelCalls.madeOf(values, site) : undefined);
  const escapes = (value: Value, index: number): boolean =>
    (keepsList && value.kind === "list") || handOver(ev, value, signature, index, site, keepsArguments);
  const escaping = isLibrary ? [] : values.filter(escapes);
  if (!isSeen) {
    noteHandOvers(ev, escaping, site, values);
    ev.now.replays?.called(site, values, declaration);
  }
  if (!HARMLESS.test(name)) ev.mayThrow();
  const isAssertion = signature && ev.checker.assertsFirst(signature);
  if (isAssertion && args[0] && !args[0].many) ev.raise(ev.guards.not(truthy(ev, args[0].value)));
  if (isType(result, "never")) ev.raise(ALWAYS);
  const made = ev.ofType(site, () => result, { madeIn: ev.now.phase, wraps: wrappedBy(ev, result, values), perUse });
  if (name === "Array" && args.length === 1) made.facts.set(HAS_GAPS, ALWAYS);
  return gives ?? made;
}

/** The functions that a wrapper such as `traced(fn)` is given, where it returns one of the same type. */
function wrappedBy(ev: Evaluator, result: Type | undefined, values: readonly Value[]): Closure[] | undefined {
  const given = values.flatMap((value) =>
    value.kind === "function" ? value : value.kind === "unknown" ? (value.wraps ?? []) : [],
  );
  const parametersOf = (type: Type | undefined): number => type?.getCallSignatures()[0]?.parameters.length ?? 0;
  if (ev.dialect || given.length === 0 || parametersOf(result) === 0) return undefined;
  const { checker } = ev;
  const alike = given.filter(
    ({ node }) =>
      !ts.isClassLikeDeclaration(node) && checker.isTypeAssignableTo(checker.getTypeAtLocation(node), result!),
  );
  return alike.length > 0 ? alike : undefined;
}

/** What a function with no body may do with an argument, by the type of its parameter. Returns whether it may use all of it. */
function handOver(
  ev: Evaluator,
  argument: Value,
  signature: Signature | undefined,
  index: number,
  site: ts.Node,
  isKept = false,
): boolean {
  const { checker, now } = ev;
  const parameter = signature?.parameters[Math.min(index, signature.parameters.length - 1)];
  const isRest =
    parameter?.valueDeclaration && ts.isRestParameter(parameter.valueDeclaration as ts.ParameterDeclaration);
  if (signature && (!parameter || (index >= signature.parameters.length && !isRest))) return false;
  const declared = parameter && checker.getTypeOfSymbol(parameter).getNonNullableType();
  const type = isRest ? declared?.getNumberIndexType() : declared;
  const properties = type && !isVague(type) ? type.getProperties() : [];
  // A function that takes anything, such as a logger, is trusted to leave it alone.
  const mayChange = !signature || (properties.length > 0 && type?.aliasSymbol?.name !== "Readonly");

  ev.each(argument, (single) => {
    const holdsRun = single.kind !== "run" && reachedFrom(ev, [single]).some(({ kind }) => kind === "run");
    if (single.kind === "run") now.mayPause ||= properties.some(({ name }) => name === "interrupt");
    now.mayPause ||= holdsRun && mayChange;
    if (single.kind === "state") {
      const needed = properties.filter((one) => now.fields.has(one.name) && !isBinding(one, "Optional"));
      // The whole state as a type says nothing of what is read. A part of it does.
      const maybe = needed.length < now.fields.size ? ev.guards.and(now.guard, ev.guards.fresh()) : NEVER;
      for (const { name } of needed) ev.read(name, site, maybe);
    }
    if (mayChange && !isKept) change(ev, single, signature && type, site);
    return UNDEFINED;
  });
  return argument.kind !== "run" || !type || isVague(type) || properties.some(({ name }) => name === "call");
}

/** A container that this function has made may be changed as far as `type` allows, or in any way with none. */
function change(ev: Evaluator, container: Single, type: Type | undefined, site: ts.Node, depth = 0): void {
  if ((container.kind !== "object" && container.kind !== "list") || ev.isOld(container)) return;
  if (container.kind === "list") {
    if (!type || type.getProperty("push"))
      forgetItems(ev, container, [ev.ofType(site, () => type?.getNumberIndexType())]);
    return;
  }
  const properties = type ? type.getProperties() : [];
  for (const [key, held] of container.properties) {
    const declared = properties.find(({ name }) => name === key);
    if (type && !declared) continue;
    const inner = declared && ev.checker.getTypeOfSymbol(declared).getNonNullableType();
    if (depth < DEEPEST_CHANGE && !(inner && (isVague(inner) || inner.aliasSymbol?.name === "Readonly")))
      ev.each(held.value, (single) => (change(ev, single, inner, site, depth + 1), UNDEFINED));
    if (declared && isReadonly(declared)) continue;
    ev.assign(held, ev.anyOf([held.value, ev.ofType(site, () => undefined)]));
    noteKeyChange(ev, container, key, []);
  }
  if (!type || properties.some(({ name }) => !container.properties.has(name)))
    container.open = ev.guards.or(container.open, ev.now.guard);
}

function isReadonly({ valueDeclaration }: Binding): boolean {
  return !!valueDeclaration && (ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.Readonly) !== 0;
}
