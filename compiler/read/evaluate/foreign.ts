// Calls of functions that have no body to follow: the standard library, packages, and whatever the context holds.
import { isType, ts } from "../../typescript/index.js";
import type { Type } from "../../typescript/index.js";
import { CHANGES_ITS_ARGUMENT } from "./aliases.js";
import { typeOf } from "./by-type.js";
import { madeOfModel, uncounted } from "./call-counts.js";
import { callValue } from "./calls.js";
import { callCollectionMethod } from "./collections.js";
import { noteHandOvers } from "./hand-overs.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER } from "./guards.js";
import { changeEscaped, changeEscapedLists, markEscaped, store } from "./escaped.js";
import { LIST_MUTATORS } from "./list-changes.js";
import { callListMethod } from "./list-methods.js";
import { forgetItems, one } from "./lists.js";
import { truthy } from "./logic.js";
import { forgetProperties } from "./members.js";
import { destabilise, noteChange } from "./modules.js";
import { noLongerThan, onePerKey } from "./most-items.js";
import { pathInto } from "./paths.js";
import { callPromiseMethod } from "./promises.js";
import { looping } from "./repeat.js";
import { withSureArguments } from "./spread-arguments.js";
import { callStatic } from "./statics.js";
import { fieldOfParts, HAS_GAPS, native, OWNS_SOME, UNDEFINED } from "./values.js";
import type { Closure, Item, Path, Single, Value } from "./values.js";
import { followCallbacks, followTimer, handedAt, followLater } from "./callbacks.js";
import { handOver } from "./by-parameter.js";

const NEVER_LENGTHENS = /^(map|filter|slice|entries|keys|values|toSorted|toReversed)$/;
const LISTS_KEYS = /^Object\.(keys|values|entries)$/;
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
